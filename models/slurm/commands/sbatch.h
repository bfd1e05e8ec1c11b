// sbatch: submits a script, and with --wait polls until its job has ended.
#pragma once

#include "models/core/executable.h"
#include "models/slurm/installation.h"
#include "models/slurm/protocol/job_request.h"

namespace launchsim::slurm {

struct SbatchOptions {
  std::shared_ptr<const JobRequest> job;
  bool wait = false;
  bool test_only = false;  // with no script, this is srun --test-only too
};

Command sbatch_command(const Installation& site, SbatchOptions options);

}  // namespace launchsim::slurm
