#include "sim/report/consequences.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "models/core/overloaded.h"
#include "sim/checks/finding.h"
#include "sim/checks/process_group.h"

namespace launchsim {
namespace {

// Empty for what the next step shows anyway, such as a send.
std::string step_words(const Fact& fact, const Hosts& hosts) {
  return std::visit(
      Overloaded{
          [](const fact::FaultFired& fired) {
            return fmt::format("the fault '{}' ({}) fires", fired.fault, fired.kind);
          },
          [](fact::Started) { return std::string("started"); },
          [](const fact::Exited& exited) { return describe_exit(exited); },
          [](fact::Signalled signalled) { return "got SIG" + signal_name(signalled.signal); },
          [](fact::Aborted aborted) { return fmt::format("called abort with {}", aborted.code); },
          [&](const fact::Received& got) { return fmt::format("got {} from {}", got.message, hosts[got.from].name); },
          [&](const fact::Disconnected& lost) {
            return fmt::format("its connection to {} ended: {}", hosts[lost.peer].name, name_of(lost.error));
          },
          [](const fact::TimerFired& fired) { return fmt::format("its timer '{}' ran out", fired.timer); },
          [](const fact::Transition& change) {
            return fmt::format("{} {} went from {} to {}", change.lifecycle, change.subject, change.from, change.to);
          },
          [](const fact::Noted& noted) { return std::string(noted.text); },
          [](const fact::Found& found) { return std::string(found.text); },
          [](const auto&) { return std::string(); },
      },
      fact);
}

}  // namespace

bool Consequences::starts_chain(const Event& event) {
  if (event.process == nullptr) return true;
  const bool failure =
      event.milestone && event.process->role == Role::rank &&
      (std::holds_alternative<fact::Exited>(event.fact) || std::holds_alternative<fact::Aborted>(event.fact));
  if (!failure || link_of(event.origin) != none) return false;
  const std::size_t command = index_of(event.process->command);
  if (failed_alone_.size() <= command) failed_alone_.resize(command + 1);
  if (failed_alone_[command]) return false;
  failed_alone_[command] = true;
  return true;
}

void Consequences::observe(const Event& event) {
  const auto own = static_cast<Index>(links_.size());
  const Index origin = link_of(event.origin);
  Link link{event.time, none, static_cast<Index>(chains_.size())};
  if (starts_chain(event)) {
    const auto* fired = std::get_if<fact::FaultFired>(&event.fact);
    chains_.push_back({fired != nullptr ? std::string(fired->fault) : "", own});
  } else if (origin == none) {
    return links_by_event_.push_back(none);
  } else {
    // A reaction to silence has no message as its cause, only the fault as its origin.
    const Index cause = link_of(event.cause);
    link.after_silence = cause == none || links_[cause].milestone != origin;
    link.previous = link.after_silence ? origin : cause;
    link.chain = links_[origin].chain;
  }
  link.words = intern(step_words(event.fact, catalog_.hosts()));
  link.process = remember(event.process);
  link.milestone = event.milestone ? own : origin;
  links_by_event_.push_back(own);
  links_.push_back(link);

  Chain& chain = chains_[link.chain];
  if (event.milestone || (link.words != none && !chain.has_milestone)) chain.last = own;
  chain.has_milestone |= event.milestone && link.previous != none;
  if (event.process != nullptr && is_typed_command(*event.process) && link.words != none) {
    chain.last_in_command[event.process->command] = own;
  }
}

Consequences::Index Consequences::intern(std::string words) {
  if (words.empty()) return none;
  const auto [known, is_new] = index_of_words_.try_emplace(std::move(words), static_cast<Index>(words_.size()));
  if (is_new) words_.push_back(&known->first);
  return known->second;
}

Consequences::Index Consequences::remember(const ProcessInfo* process) {
  if (process == nullptr) return none;
  const auto [known, is_new] = index_of_process_.try_emplace(process->id, static_cast<Index>(processes_.size()));
  if (is_new) processes_.push_back(*process);
  return known->second;
}

void Consequences::write_steps(Index last, Json& steps) const {
  std::vector<const Link*> path;
  for (Index at = last; at != none; at = links_[at].previous) path.push_back(&links_[at]);
  std::ranges::reverse(path);
  std::set<std::pair<Index, Index>> told;  // retries and rounds of pings are told once
  std::pair<Index, std::string> previous;  // and so is one thing done to many nodes in a row
  bool after_silence = false;
  for (const Link* link : path) {
    after_silence |= link->after_silence;
    if (link->words == none || !told.emplace(link->process, link->words).second) continue;
    const std::pair gist(link->process, without_numbers(*words_[link->words]));
    if (std::exchange(previous, gist) == gist) continue;
    ProcessGroup who;
    if (link->process != none) who.add(processes_[link->process]);
    steps.push_back({{"at_s", to_seconds(link->time)},
                     {"who", who.describe(catalog_.hosts())},
                     {"text", *words_[link->words]},
                     {"after_silence", std::exchange(after_silence, false)}});
  }
}

void Consequences::write(Json& chains) const {
  chains = Json::array();
  for (const Chain& chain : chains_) {
    const auto add = [&](Json reaches, Index last) {
      chains.push_back({{"fault", chain.fault.empty() ? Json() : Json(chain.fault)}, {"reaches", std::move(reaches)}});
      write_steps(last, chains.back()["steps"]);
    };
    for (const auto& [command, last] : chain.last_in_command) add(catalog_.command_name(command), last);
    if (chain.last_in_command.empty()) add(nullptr, chain.last);
  }
}

}  // namespace launchsim
