// /commands, as far as events tell it.
#pragma once

#include <memory>

#include "sim/report/section.h"
#include "sim/scenario/scenario.h"

namespace launchsim {

// A command that has not returned is `running` here; sim/checks/endings.h decides whether it is hung.
std::unique_ptr<Section> make_command_log(const Scenario& scenario);

// Whether the process is one that the scenario's `commands` started, and not one that a script did.
inline bool is_typed_command(const ProcessInfo& process) {
  return process.role == Role::command && process.parent == ProcessId::none && process.command != CommandId::none;
}

}  // namespace launchsim
