// Where the ranks of a failed node go (rmaps/resilient): to the lightest node of the lightest fault group that does not
// hold the failed one, or else to the lightest node of all.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "models/orte/mpirun/mapper.h"

namespace launchsim::orte {

class ResilientMapper {
 public:
  ResilientMapper(std::vector<NodeLoad> nodes, const std::vector<std::vector<std::uint32_t>>& fault_groups,
                  bool oversubscribe);

  std::optional<std::uint32_t> place(std::uint32_t failed_node);

 private:
  struct Group {
    std::size_t size = 0;
    std::uint64_t load = 0;
    std::set<std::pair<std::uint32_t, std::uint32_t>> open;  // load and node, of those with room
  };

  void offer(std::uint32_t node);

  std::vector<NodeLoad> nodes_;
  bool oversubscribe_;
  std::vector<Group> groups_;  // the first holds every node
  std::vector<std::vector<std::size_t>> groups_of_node_;
};

}  // namespace launchsim::orte
