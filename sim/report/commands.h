// /commands, as far as events tell it.
#pragma once

#include <memory>

#include "sim/report/section.h"
#include "sim/scenario/scenario.h"

namespace launchsim {

// A command that has not returned is `running` here; sim/checks/endings.h decides whether it is hung.
std::unique_ptr<Section> make_command_log(const Scenario& scenario);

}  // namespace launchsim
