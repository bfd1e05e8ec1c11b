// The NodeSet and PartitionName lines of slurm.conf.
#pragma once

#include <span>

#include "models/slurm/config.h"
#include "sim/launchers/hosts.h"
#include "sim/launchers/slurm/conf/record.h"

namespace launchsim::slurm {

// Without lines, one default partition holds every node.
void read_partitions(std::span<const ConfLine> lines, std::span<const ConfLine> node_sets, ConfRecord& settings,
                     const Hosts& hosts, Omissions& omissions, Config& config);

}  // namespace launchsim::slurm
