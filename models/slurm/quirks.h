// The defects of Slurm 22.05 outside its MPI plugins.
#pragma once

#include "models/core/quirks.h"

namespace launchsim::slurm::quirk {

inline constexpr Quirk sbatch_wait_polls_for_ever{
    "slurm.sbatch_wait_polls_for_ever", "sbatch --wait never returns if the controller has forgotten its job."};
inline constexpr Quirk last_task_code_wins{
    "slurm.last_task_code_wins", "A node reports its last task's exit code for the step, and not the highest."};

}  // namespace launchsim::slurm::quirk
