// Where ranks go (rmaps: round_robin, ppr and rank_file). Binding within a node is left out.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "models/orte/request.h"

namespace launchsim::orte {

struct NodeLoad {
  std::uint32_t slots = 0;
  std::uint32_t max_slots = 0;  // 0 for no bound
  std::uint32_t cpus = 1;
  std::uint32_t in_use = 0;
  bool usable = true;

  std::uint32_t free_slots() const { return slots > in_use ? slots - in_use : 0; }
  // How many more ranks it may take.
  std::uint32_t room(bool oversubscribe) const;
};

struct Placement {
  std::vector<std::uint32_t> node_of_rank;
  std::vector<Rank> app_ends;
  std::string failure;  // empty if every rank has a node
};

// The search for free slots starts at `bookmark`, the node of the last rank placed before.
Placement map_job(std::vector<NodeLoad> nodes, std::span<const AppContext> apps, const MappingPolicy& policy,
                  std::uint32_t bookmark = 0);

}  // namespace launchsim::orte
