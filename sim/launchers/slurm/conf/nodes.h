// The NodeName and DownNodes lines of slurm.conf.
#pragma once

#include <span>
#include <vector>

#include "models/slurm/config.h"
#include "sim/launchers/hosts.h"
#include "sim/launchers/slurm/conf/record.h"

namespace launchsim::slurm {

// Fills Config::nodes and node_of_host, adding the hosts that are missing. Without lines, the nodes are the cluster's.
void read_nodes(std::span<const ConfLine> lines, Hosts& hosts, Omissions& omissions, Config& config);
void read_down_nodes(std::span<const ConfLine> lines, const Hosts& hosts, Omissions& omissions, Config& config);

// The nodes that a pair's host list names, ascending. Throws InputError for any other name.
std::vector<NodeIndex> listed_nodes(const ConfPair& list, const Hosts& hosts, const Config& config);

}  // namespace launchsim::slurm
