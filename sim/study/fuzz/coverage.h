#pragma once

#include "sim/study/fuzz/survey.h"

namespace launchsim::study::fuzz {

// An entry for each lifecycle of a family that was used, with the states and transitions that no run reached.
void write_coverage(const TransitionIndex& index, const std::set<std::uint32_t>& reached, Json& coverage);

}  // namespace launchsim::study::fuzz
