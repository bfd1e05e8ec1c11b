// The slurmd process: it registers, forwards, and serves or passes on each request for its node.
#pragma once

#include "models/slurm/slurmd/node_daemon.h"

namespace launchsim::slurm {

std::unique_ptr<Machine> make_slurmd(Context& os, const Installation& site, Spool& spool);

}  // namespace launchsim::slurm
