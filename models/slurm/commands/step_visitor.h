// sattach and sstat, which look a running step up and then ask its nodes.
#pragma once

#include "models/slurm/installation.h"
#include "models/slurm/protocol/job_request.h"

namespace launchsim::slurm {

Command sattach_command(const Installation& site, StepId step, bool label);
Command sstat_command(const Installation& site, StepId step);

}  // namespace launchsim::slurm
