// The NodeName and DownNodes lines of slurm.conf.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "models/slurm/config.h"
#include "sim/launchers/hosts.h"
#include "sim/launchers/slurm/conf/record.h"

namespace launchsim::slurm {

// Calls `read` for each line that is not NAME=DEFAULT, with a record that holds the defaults before it.
void for_each_record(std::span<const ConfLine> lines,
                     const std::function<void(const ConfPair& name, ConfRecord& record)>& read);

// Fills Config::nodes and node_of_host, adding the hosts that are missing. Without lines, the nodes are the cluster's.
void read_nodes(std::span<const ConfLine> lines, Hosts& hosts, Omissions& omissions, Config& config);
void read_down_nodes(std::span<const ConfLine> lines, const Hosts& hosts, Omissions& omissions, Config& config);

// The nodes that a pair's host list names, ascending. Throws InputError for any other name.
std::vector<NodeIndex> listed_nodes(const ConfPair& list, const Hosts& hosts, const Config& config);

}  // namespace launchsim::slurm
