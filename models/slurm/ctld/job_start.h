// Giving a job its nodes (node_scheduler.c).
#pragma once

#include "models/slurm/ctld/controller.h"
#include "models/slurm/placement/node_selection.h"

namespace launchsim::slurm {

bool takes_whole_nodes(const Config& config, const JobRequest& request, const PartitionConfig& partition);
bool shares_nodes(const JobRequest& request, const PartitionConfig& partition);

void start_job(Controller& ctld, Job& job, const std::vector<Offer>& nodes);
msg::Allocated allocation_of(const Job& job);

}  // namespace launchsim::slurm
