#include "sim/world/timeline.h"

#include <utility>

namespace launchsim {
namespace {

bool is_milestone(const ProcessInfo* process, const Fact& fact) {
  if (const auto* exited = std::get_if<fact::Exited>(&fact)) {
    return process->role == Role::command || (exited->status.raw != 0 && !exited->lost_with_host);
  }
  if (std::holds_alternative<fact::Started>(fact)) return process->role == Role::command;
  return std::holds_alternative<fact::FaultFired>(fact) || std::holds_alternative<fact::Noted>(fact) ||
         std::holds_alternative<fact::Found>(fact) || std::holds_alternative<fact::Aborted>(fact);
}

}  // namespace

void Timeline::observe(Observer& observer) {
  observers_.push_back(&observer);
  if (observer.needs_reads()) observers_of_reads_.push_back(&observer);
}

void Timeline::dismiss_observers() {
  observers_.clear();
  observers_of_reads_.clear();
}

void Timeline::record(const ProcessInfo* process, const Fact& fact) {
  const Event event{++last_event_, lineage.cause, lineage.origin, is_milestone(process, fact), now, process, fact};
  lineage.cause = event.id;
  if (event.milestone) lineage.origin = event.id;
  if (event.milestone || std::holds_alternative<fact::Transition>(fact)) mark_active();
  for (Observer* observer : std::holds_alternative<fact::Read>(fact) ? observers_of_reads_ : observers_)
    observer->observe(event);
}

Lineage Timeline::record_branch(const ProcessInfo* process, const Fact& fact) {
  const Lineage trunk = lineage;
  record(process, fact);
  return std::exchange(lineage, trunk);
}

}  // namespace launchsim
