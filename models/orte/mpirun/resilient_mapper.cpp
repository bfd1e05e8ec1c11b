#include "models/orte/mpirun/resilient_mapper.h"

#include <algorithm>

namespace launchsim::orte {

ResilientMapper::ResilientMapper(std::vector<NodeLoad> nodes,
                                 const std::vector<std::vector<std::uint32_t>>& fault_groups, bool oversubscribe)
    : nodes_(std::move(nodes)),
      oversubscribe_(oversubscribe),
      groups_(fault_groups.size() + 1),
      groups_of_node_(nodes_.size(), std::vector<std::size_t>{0}) {
  for (std::size_t group = 0; group < fault_groups.size(); ++group) {
    for (const std::uint32_t node : fault_groups[group]) groups_of_node_[node].push_back(group + 1);
  }
  for (std::uint32_t node = 0; node < nodes_.size(); ++node) {
    for (const std::size_t group : groups_of_node_[node]) {
      ++groups_[group].size;
      groups_[group].load += nodes_[node].in_use;
    }
    offer(node);
  }
}

void ResilientMapper::offer(std::uint32_t node) {
  if (!nodes_[node].usable || nodes_[node].room(oversubscribe_) == 0) return;
  for (const std::size_t group : groups_of_node_[node]) groups_[group].open.emplace(nodes_[node].in_use, node);
}

std::optional<std::uint32_t> ResilientMapper::place(std::uint32_t failed_node) {
  const Group* best = nullptr;
  for (std::size_t i = 1; i < groups_.size(); ++i) {
    const Group& group = groups_[i];
    if (group.open.empty() || std::ranges::binary_search(groups_of_node_[failed_node], i)) continue;
    if (best == nullptr || group.load * best->size < best->load * group.size) best = &group;
  }
  if (best == nullptr) best = &groups_.front();
  if (best->open.empty()) return std::nullopt;

  const auto chosen = *best->open.begin();
  const std::uint32_t node = chosen.second;
  for (const std::size_t group : groups_of_node_[node]) {
    groups_[group].open.erase(chosen);
    ++groups_[group].load;
  }
  ++nodes_[node].in_use;
  offer(node);
  return node;
}

}  // namespace launchsim::orte
