// Dealing a step's ranks out to its nodes (slurm_step_layout.c).
#pragma once

#include <span>
#include <vector>

#include "models/core/layout.h"
#include "models/slurm/protocol/job_request.h"

namespace launchsim::slurm {

// `slots` is how many tasks fit on each host. Hosts get more than that only once all are full.
Layout lay_out_tasks(std::vector<HostId> hosts, std::span<const std::uint32_t> slots, std::uint32_t tasks,
                     Distribution distribution);

}  // namespace launchsim::slurm
