// Sending a batch job's script to its first node, with the environment that it will see.
#pragma once

#include "models/slurm/ctld/controller.h"

namespace launchsim::slurm {

void launch_script(Controller& ctld, Job& job);

}  // namespace launchsim::slurm
