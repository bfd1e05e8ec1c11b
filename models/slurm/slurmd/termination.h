// The kill sequence on one node: CONT and TERM, KILL after KillWait, then the epilog (slurmd/req.c).
#pragma once

#include "models/slurm/slurmd/node_daemon.h"

namespace launchsim::slurm {

void end_job_on_node(NodeDaemon& daemon, const msg::EndJob& request, const Respond& respond);
void end_late_step(NodeDaemon& daemon, StepId step);

}  // namespace launchsim::slurm
