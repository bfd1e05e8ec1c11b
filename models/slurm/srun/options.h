// An srun line, understood.
#pragma once

#include "models/slurm/mpi/plugin.h"
#include "models/slurm/protocol/job_request.h"

namespace launchsim::slurm {

struct SrunOptions {
  JobRequest job;    // its shape is the step's too
  StepRequest step;  // `exact` and `overlap`; step_within fills in the rest
  std::shared_ptr<const Executable> program;
  SrunMpiFactory mpi;
  // The srun that carries out a PMI spawn. Throws InputError if its line would be refused.
  std::function<Command(const std::vector<pmi::SpawnCommand>&, const SrunMpiFactory&)> spawned_srun;
  std::optional<JobId> job_id;
  std::optional<Duration> immediate;  // how long to wait for resources
  std::optional<Duration> wait;
  std::optional<bool> kill_on_bad_exit;
  std::string output;
  bool label = false;
  bool quit_on_interrupt = false;
};

// The step that these options ask for within `allocation`. `inherited` gives a batch job's defaults.
StepRequest step_within(const SrunOptions& options, const Allocation& allocation, const Environment& inherited,
                        bool own_allocation);

}  // namespace launchsim::slurm
