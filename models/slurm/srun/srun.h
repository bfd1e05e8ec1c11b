// The srun process: get an allocation, make a step, launch it, give the allocation back (srun.c, allocate.c).
#pragma once

#include "models/core/lifecycle.h"
#include "models/slurm/installation.h"
#include "models/slurm/srun/options.h"

namespace launchsim::slurm {

enum class SrunState : std::uint8_t { allocating, queued, creating_step, launched, finishing };
enum class SrunCause : std::uint8_t { queue, allocate, launch, finish };
extern const Lifecycle<SrunState, SrunCause> srun_lifecycle;

// With SLURM_JOB_ID in its environment it makes a step in that job.
Command srun_command(const Installation& site, std::shared_ptr<const SrunOptions> options);

}  // namespace launchsim::slurm
