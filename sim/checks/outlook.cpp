#include "sim/checks/outlook.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "models/core/quantity.h"
#include "sim/checks/process_group.h"

namespace launchsim {
namespace {

constexpr std::uint64_t most_turns_ahead = 100'000;

// Empty if the event is not the end of a wait.
std::string timeout_in(const Event& event, const Hosts& hosts) {
  if (const auto* fired = std::get_if<fact::FaultFired>(&event.fact))
    return fmt::format("the fault '{}'", fired->fault);
  const auto* fired = std::get_if<fact::TimerFired>(&event.fact);
  const auto* closed = std::get_if<fact::Disconnected>(&event.fact);
  if (fired == nullptr && (closed == nullptr || closed->error != SocketError::timed_out)) return {};
  ProcessGroup one;
  one.add(*event.process);
  return fired != nullptr
             ? fmt::format("the timer '{}' of {}", fired->timer, one.describe(hosts))
             : fmt::format("TCP's timeout between {} and {}", one.describe(hosts), hosts[closed->peer].name);
}

}  // namespace

void Outlook::begin(std::vector<Observer*> directors) {
  stop_ = world_.now();
  directors.push_back(this);
  world_.look_ahead({std::move(directors), most_turns_ahead});
}

void Outlook::observe(const Event& event) {
  if (steps_.empty()) first_ = event.id;
  const Step cause = event.cause >= first_ ? steps_[event.cause - first_] : Step{stop_};
  Step& step = steps_.emplace_back(Step{event.time, cause.timeout});
  if (const Duration waited = event.time - cause.time; !cause.timeout || waited >= timeouts_[*cause.timeout].waited) {
    if (std::string words = timeout_in(event, catalog_.hosts()); !words.empty()) {
      step.timeout = timeouts_.size();
      timeouts_.push_back({std::move(words), event.time, waited});
    }
  }
  const auto* exited = std::get_if<fact::Exited>(&event.fact);
  if (exited == nullptr || !is_typed_command(*event.process) || !awaited_.contains(event.process->command)) return;
  awaited_[event.process->command] = Return{event.time, exited->status.shell_code(), step.timeout};
  if (++returned_ == awaited_.size()) world_.stop();
}

void Outlook::write(Json& result, const Ending& ending) const {
  if (ending.at_rest) return;
  for (const auto& [command, end] : awaited_) {
    Json& outlook = result["commands"][catalog_.command_name(command)]["outlook"];
    outlook = {{"returns_s", nullptr}, {"exit_code", nullptr}, {"timer", nullptr}, {"timer_s", nullptr}};
    if (!end) {
      const Time seen = steps_.empty() ? stop_ : steps_.back().time;
      outlook["text"] = ending.rests_later ? "it would never return: nothing that is pending ends its wait"
                                           : "it would still be running at " + format_duration(seen);
      continue;
    }
    std::string text = fmt::format("it would return {} at {}", end->code, format_duration(end->time));
    if (end->timeout) {
      const Timeout& timeout = timeouts_[*end->timeout];
      text += fmt::format(", after {} at {}", timeout.words, format_duration(timeout.at));
      outlook.update({{"timer", timeout.words}, {"timer_s", to_seconds(timeout.at)}});
    }
    outlook.update({{"returns_s", to_seconds(end->time)}, {"exit_code", end->code}, {"text", text}});
  }
}

}  // namespace launchsim
