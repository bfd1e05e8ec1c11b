// slurm.conf's single settings: timers, scheduling and plugins.
#pragma once

#include "models/slurm/config.h"
#include "sim/launchers/slurm/conf/record.h"

namespace launchsim::slurm {

void take_settings(ConfRecord& record, Omissions& omissions, Config& config);

}  // namespace launchsim::slurm
