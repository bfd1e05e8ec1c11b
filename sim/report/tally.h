// /marks, /faults and /summary.
#pragma once

#include <memory>

#include "sim/report/section.h"
#include "sim/scenario/scenario.h"

namespace launchsim {

std::unique_ptr<Section> make_tally(const Scenario& scenario);

}  // namespace launchsim
