// Ping rounds, which find silent nodes and set them DOWN (ping_nodes.c).
#pragma once

#include "models/slurm/ctld/controller.h"

namespace launchsim::slurm {

void start_ping_rounds(Controller& ctld);

// The longest that the rounds can take to notice any change on a node.
Duration longest_detection(const Config& config);

}  // namespace launchsim::slurm
