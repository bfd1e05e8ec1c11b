#pragma once

#include "sim/launchers/launcher.h"

namespace launchsim::orte {

std::unique_ptr<Launcher> make_launcher();

}  // namespace launchsim::orte
