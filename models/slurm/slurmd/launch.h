// Starting a step or a batch script on a node: credential, prolog, slurmstepd (slurmd/req.c).
#pragma once

#include "models/slurm/slurmd/node_daemon.h"

namespace launchsim::slurm {

void launch_step(NodeDaemon& daemon, const std::shared_ptr<const LaunchPlan>& plan, const Respond& respond);

}  // namespace launchsim::slurm
