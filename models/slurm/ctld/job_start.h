// Giving a job its nodes, and watching its time (node_scheduler.c, job_mgr.c).
#pragma once

#include "models/slurm/ctld/controller.h"
#include "models/slurm/placement/node_selection.h"

namespace launchsim::slurm {

bool takes_whole_nodes(const Config& config, const JobRequest& request, const PartitionConfig& partition);
bool shares_nodes(const JobRequest& request, const PartitionConfig& partition);

void start_job(Controller& ctld, Job& job, const std::vector<Offer>& nodes);
msg::Allocated allocation_of(const Job& job);

// Call it again whenever the job's deadline moves.
void watch_time_limit(Controller& ctld, const Job& job);
// Ends allocations whose srun has stopped answering, if there is an InactiveLimit.
void watch_inactive_jobs(Controller& ctld);
Duration longest_inactivity(const Config& config);

}  // namespace launchsim::slurm
