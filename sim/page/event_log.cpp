#include "sim/page/event_log.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "sim/checks/process_group.h"
#include "sim/report/event_fields.h"

namespace launchsim::page {
namespace {

// For the kinds of event that need no wording of their own.
struct KindAndTexts {
  void kind(const char* name) { words = name; }
  void text(const char* /*key*/, std::string_view value) { words.append(" ").append(value); }
  void number(const char* /*key*/, std::int64_t /*value*/) {}
  void flag(const char* /*key*/, bool /*value*/) {}
  void host(const char* /*key*/, HostId /*value*/) {}

  std::string words;
};

// "cmd=get", without the keys and values that would make each line a new label.
std::string_view command_in(std::string_view line) {
  const std::size_t start = line.find("cmd=");
  return start == std::string_view::npos ? "a line" : line.substr(start, line.find_first_of(" ;\n", start) - start);
}

std::string brief_words(const Fact& fact) {
  return std::visit(
      Overloaded{
          [](fact::Started) { return std::string("started"); },
          [](const fact::Exited& exited) { return describe_exit(exited); },
          [](const fact::Signalled& sent) { return "gets signal " + signal_name(sent.signal); },
          [](const fact::Sent& sent) { return std::string(sent.message); },
          [](const fact::Received& received) { return std::string(received.message); },
          [](const fact::Read& read) { return std::string("reads ").append(command_in(read.bytes)); },
          [](const fact::Disconnected& ended) { return fmt::format("connection {}", name_of(ended.error)); },
          [](const fact::FaultFired& fired) { return fmt::format("fault {}: {}", fired.fault, fired.kind); },
          [](const fact::Transition& step) {
            return fmt::format("{}: {} → {} on {}", step.lifecycle, step.from, step.to, step.cause);
          },
          [](const fact::Printed&) { return std::string("prints a line"); },
          [](const fact::Noted& noted) { return std::string(noted.text); },
          [&](const auto&) {
            KindAndTexts sink;
            list_fields(fact, sink);
            return sink.words;
          },
      },
      fact);
}

std::pair<LoggedEvent::Kind, HostId> kind_and_peer(const Event& event) {
  using Kind = LoggedEvent::Kind;
  using Pair = std::pair<Kind, HostId>;
  const auto failure_if = [&](bool failed) {
    return Pair{failed ? Kind::failure : event.milestone ? Kind::milestone : Kind::other, {}};
  };
  return std::visit(Overloaded{
                        [](const fact::Sent& sent) { return Pair(Kind::send, sent.to); },
                        [](const fact::Received& received) { return Pair(Kind::receive, received.from); },
                        [](const fact::Disconnected& ended) {
                          const bool broken = ended.error != SocketError::closed;
                          return Pair(broken ? Kind::broken_connection : Kind::other, ended.peer);
                        },
                        [&](const fact::Exited& exited) { return failure_if(exited.status.raw != 0); },
                        [&](const fact::FaultFired&) { return failure_if(true); },
                        [&](const fact::Found&) { return failure_if(true); },
                        [&](const auto&) { return failure_if(false); },
                    },
                    event.fact);
}

}  // namespace

void EventLog::observe(const Event& event) {
  if (events_.size() == max_logged_events) return;
  const ProcessId process = event.process != nullptr ? event.process->id : ProcessId::none;
  if (index_of(process) >= processes_.size()) processes_.resize(index_of(process) + 1);
  if (event.process != nullptr) processes_[index_of(process)] = *event.process;
  const auto [kind, peer] = kind_and_peer(event);
  events_.push_back({event.time, static_cast<std::uint32_t>(event.cause), static_cast<std::uint32_t>(event.origin),
                     process, labels_.of(brief_words(event.fact)), peer, kind});
}

std::string EventLog::sentence(const LoggedEvent& event, const Hosts& hosts) const {
  using enum LoggedEvent::Kind;
  std::string words = words_of(event);
  if (event.process == ProcessId::none) return words;
  const std::string& peer = hosts[event.peer].name;
  if (event.kind == send) words = fmt::format("sends {} to {}", words, peer);
  if (event.kind == receive) words = fmt::format("receives {} from {}", words, peer);
  if (event.kind == broken_connection) words = fmt::format("{} with {}", words, peer);
  const ProcessInfo& process = process_of(event);
  const std::string rank = process.role == Role::rank ? fmt::format("rank {} of ", process.rank) : "";
  return fmt::format("{}{:.60} on {}: {}", rank, process.name, hosts[process.host].name, words);
}

Json EventLog::with_causes(std::vector<EventId> wanted, const Hosts& hosts) const {
  constexpr std::size_t most_events = 12'000;
  constexpr int longest_chain = 80;
  Json kept = Json::object();
  for (int depth = 0; depth < longest_chain; ++depth) {
    for (const EventId id : std::exchange(wanted, {})) {
      if (id == 0 || id > last() || kept.size() == most_events || kept.contains(std::to_string(id))) continue;
      const LoggedEvent& event = (*this)[id];
      kept[std::to_string(id)] = {{"at", to_seconds(event.time)},
                                  {"text", sentence(event, hosts)},
                                  {"cause", event.cause},
                                  {"origin", event.origin}};
      wanted.insert(wanted.end(), {event.origin, event.cause});
    }
  }
  return kept;
}

}  // namespace launchsim::page
