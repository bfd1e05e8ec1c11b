#pragma once

#include "sim/study/fuzz/subject.h"

namespace launchsim::study::fuzz {

// The simplest trial that it finds with the same failure: fewer faults, then a smaller cluster, then plainer values.
Witness shrink(const Subject& subject, const std::vector<Trial>& trials, const Signature& failure);

}  // namespace launchsim::study::fuzz
