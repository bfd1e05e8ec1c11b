#include "sim/run/director.h"

#include <utility>

namespace launchsim {

Director::Director(const Plan& plan, World& world) : world_(world), cues_(world) {
  for (const PlannedFault& fault : plan.faults) cues_.arrange(fault.trigger, [this, &fault] { inject(fault); });
  for (const PlannedCommand& command : plan.commands) {
    commands_.push_back(ProcessId::none);
    cues_.arrange(command.trigger,
                  [this, &command, id = static_cast<CommandId>(commands_.size())] { start(command, id); });
  }
}

void Director::inject(const PlannedFault& fault) {
  const auto fire = [this, &fault, fired = std::make_shared<bool>(false)] {
    if (!std::exchange(*fired, true)) world_.record_fault(fault.name, fault.kind);
  };
  fault.fault->apply({world_, commands_, fault.name, fire});
}

void Director::start(const PlannedCommand& command, CommandId id) {
  const auto factory = [&command](Context& os) { return command.command.start(os, {}); };
  const ProcessInfo info{.name = command.command.name, .role = Role::command, .command = id};
  commands_[index_of(id) - 1] = world_.start_process(command.host, info, factory).value_or(ProcessId::none);
}

}  // namespace launchsim
