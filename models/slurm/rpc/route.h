// How a sender divides its targets among forwarders (slurm_route.c).
#pragma once

#include <vector>

#include "models/slurm/config.h"
#include "models/slurm/protocol/messages.h"

namespace launchsim::slurm {

// The first host of each run forwards to the rest of it.
std::vector<HostRun> split_targets(const Config& config, const HostRun& targets);

}  // namespace launchsim::slurm
