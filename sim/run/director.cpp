#include "sim/run/director.h"

#include <utility>

namespace launchsim {

Director::Director(const Plan& plan, World& world) : world_(world) {
  for (const PlannedFault& fault : plan.faults) arrange(fault.trigger, [this, &fault] { inject(fault); });
  for (const PlannedCommand& command : plan.commands) {
    commands_.push_back(ProcessId::none);
    arrange(command.trigger, [this, &command, id = static_cast<CommandId>(commands_.size())] { start(command, id); });
  }
}

void Director::observe(const Event& event) {
  const auto* marked = std::get_if<fact::Marked>(&event.fact);
  if (marked == nullptr) return;
  const auto awaited = marks_.find(marked->mark);
  if (awaited == marks_.end()) return;
  Mark& mark = awaited->second;
  if (auto due = mark.cues.extract(++mark.passings)) {
    for (Cue& cue : due.mapped()) world_.at(event.time + cue.delay, std::move(cue.action));
  }
}

void Director::arrange(const Trigger& trigger, Callback action) {
  if (trigger.mark.empty()) return world_.at(trigger.at.value_or(0s), std::move(action));
  marks_[trigger.mark].cues[trigger.count].push_back({trigger.delay.value_or(0s), std::move(action)});
}

void Director::inject(const PlannedFault& fault) {
  const auto fire = [this, &fault, fired = std::make_shared<bool>(false)] {
    if (!std::exchange(*fired, true)) world_.record_fault(fault.name, fault.kind);
  };
  fault.fault->apply({world_, commands_, fire});
}

void Director::start(const PlannedCommand& command, CommandId id) {
  const auto factory = [&command](Context& os) { return command.command.start(os, {}); };
  const ProcessInfo info{.name = command.command.name, .role = Role::command, .command = id};
  commands_[index_of(id) - 1] = world_.start_process(command.host, info, factory).value_or(ProcessId::none);
}

}  // namespace launchsim
