// srun's watchdog child, which cleans up if srun dies without a word (srun_job.c).
#pragma once

#include "models/slurm/installation.h"
#include "models/slurm/protocol/job_request.h"

namespace launchsim::slurm {

// Any message from its parent dismisses it.
ProcessId spawn_shepherd(Context& os, const Installation& site, StepId step, bool own_allocation);

}  // namespace launchsim::slurm
