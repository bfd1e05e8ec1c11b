// What scancel and scontrol ask of jobs and partitions.
#pragma once

#include "models/slurm/ctld/controller.h"

namespace launchsim::slurm {

Error signal_job(Controller& ctld, const msg::KillJob& kill);
Error suspend_job(Controller& ctld, const msg::Suspend& suspend);
Error update_job(Controller& ctld, const msg::UpdateJob& update);
Error update_partition(Controller& ctld, const msg::UpdatePartition& update);
// Partitions go back to what slurm.conf says, and every node registers again.
void reconfigure(Controller& ctld);

}  // namespace launchsim::slurm
