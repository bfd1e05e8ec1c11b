// Smaller versions of a trial. They are guesses made on its text, so each has to be tried.
#pragma once

#include "sim/study/fuzz/subject.h"

namespace launchsim::study::fuzz {

// With fewer nodes, or fewer ranks on each; the smallest first. None unless the cluster is one group of nodes.
std::vector<Trial> smaller_clusters(const Trial& trial);

}  // namespace launchsim::study::fuzz
