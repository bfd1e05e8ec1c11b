// Ending jobs and steps that have run too long, or whose srun has gone quiet (job_mgr.c).
#pragma once

#include "models/slurm/ctld/controller.h"

namespace launchsim::slurm {

// Call it again whenever the job's deadline moves.
void watch_time_limit(Controller& ctld, const Job& job);
void watch_step_limit(Controller& ctld, const Job& job, const Step& step);
// Ends allocations whose srun has stopped answering, if there is an InactiveLimit.
void watch_inactive_jobs(Controller& ctld);
Duration longest_inactivity(const Config& config);

}  // namespace launchsim::slurm
