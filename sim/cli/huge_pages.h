#pragma once

#include "sim/scenario/scenario.h"

namespace launchsim::cli {

// They speed a large run up by a sixth, and would slow a small one down. Call it before the run.
void use_huge_pages_if_large(const Scenario& scenario);

}  // namespace launchsim::cli
