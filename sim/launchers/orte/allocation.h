// Which nodes an mpirun has (ras). It depends on where the command runs, and on whether that is inside a Slurm job.
#pragma once

#include <optional>
#include <vector>

#include "models/orte/request.h"
#include "sim/launchers/hosts.h"
#include "sim/launchers/orte/node_files.h"

namespace launchsim::orte {

struct StateSetting {
  std::vector<HostId> hosts;
  NodeState state = NodeState::up;
  Time at{};
};

// All that a command line and its scenario say about nodes. An empty list was not given.
struct NodeChoices {
  struct App {
    std::vector<HostEntry> hostfile;
    std::vector<HostEntry> dash_host;
  };

  std::vector<App> apps;
  std::vector<HostEntry> default_hostfile;
  std::vector<RankfileEntry> rankfile;
  std::vector<std::vector<std::string>> fault_groups;
  std::vector<StateSetting> states;  // by time
};

// Fills in the members of `request` that concern nodes. What is wrong by now is mpirun's to find, so it goes into
// `request.no_allocation`.
void allocate_nodes(Request& request, const NodeChoices& choices, const Hosts& hosts, HostId here,
                    const Environment& environment);

}  // namespace launchsim::orte
