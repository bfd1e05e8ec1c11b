// A controller's start: loading saved state, and setting its periodic duties going (controller.c, read_config.c).
#pragma once

#include "models/slurm/ctld/controller.h"

namespace launchsim::slurm {

// A backup that takes over keeps changes to partitions; a restart goes back to slurm.conf.
void take_charge(Controller& ctld, bool as_backup);

// How long the periodic duties can still take to act after the last real activity.
Duration housekeeping_patience(const Config& config, bool disturbed);

}  // namespace launchsim::slurm
