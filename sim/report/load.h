// /summary/busiest, and /profile: whether a launch was larger than any that the costs were fitted to.
#pragma once

#include <memory>

#include "sim/report/section.h"
#include "sim/scenario/scenario.h"

namespace launchsim {

std::unique_ptr<Section> make_load(const Scenario& scenario);

}  // namespace launchsim
