// scancel, scontrol, squeue and sinfo: each sends some requests in turn and prints the answers.
#pragma once

#include <vector>

#include "models/slurm/installation.h"
#include "models/slurm/protocol/messages.h"

namespace launchsim::slurm {

// Ping goes to each controller, Takeover to the first backup, and Shutdown to the backups and then the primary.
Command operator_command(const Installation& site, std::string_view name, std::vector<msg::Body> requests);

}  // namespace launchsim::slurm
