// Joins the Slurm models to scenarios and results.
#pragma once

#include "sim/launchers/launcher.h"

namespace launchsim::slurm {

std::unique_ptr<Launcher> make_slurm_launcher();

}  // namespace launchsim::slurm
