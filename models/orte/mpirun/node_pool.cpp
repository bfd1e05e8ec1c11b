#include "models/orte/mpirun/node_pool.h"

#include <algorithm>

namespace launchsim::orte {

void NodePool::allocate() {
  std::vector<bool> joins_later(nodes_.size());
  for (auto change = request_.node_changes.rbegin(); change != request_.node_changes.rend(); ++change) {
    joins_later[change->node] = change->state == NodeState::added;
  }
  for (std::uint32_t node = 0; node < nodes_.size(); ++node) {
    set_state(node, NodeState::unknown);
    if (!joins_later[node]) set_state(node, NodeState::up);
  }
}

void NodePool::set_state(std::uint32_t node, NodeState state) {
  node_states().enter(os_, request_.nodes[node].name, nodes_[node].state, state);
  if (state == NodeState::added && nodes_[node].daemon_up) set_state(node, NodeState::up);
}

std::vector<std::uint32_t> NodePool::lacking_daemons() const {
  std::vector<std::uint32_t> lacking;
  for (std::uint32_t node = 0; node < nodes_.size(); ++node) {
    const NodeState state = nodes_[node].state;
    const bool wanted = state == NodeState::up || state == NodeState::added || state == NodeState::do_not_use;
    if (wanted && !nodes_[node].daemon) lacking.push_back(node);
  }
  return lacking;
}

void NodePool::on_daemon_up(std::uint32_t node) {
  nodes_[node].daemon_up = true;
  if (nodes_[node].state == NodeState::added) set_state(node, NodeState::up);
}

void NodePool::on_daemon_lost(std::uint32_t node) {
  nodes_[node].daemon_up = false;
  set_state(node, NodeState::down);
}

std::vector<NodeLoad> NodePool::open_for_mapping() {
  std::vector<NodeLoad> loads;
  loads.reserve(nodes_.size());
  for (std::uint32_t i = 0; i < nodes_.size(); ++i) {
    const NodeSpec& spec = request_.nodes[i];
    const Node& node = nodes_[i];
    const bool left_out = spec.slots == 0 || (i == 0 && request_.policy.no_local);
    const Hardware& hardware = os_.hardware(spec.host.value_or(os_.host()));
    loads.push_back(
        {.slots = spec.slots,
         .max_slots = spec.max_slots > 0 ? std::min(spec.max_slots, hardware.max_ranks) : hardware.max_ranks,
         .cpus = hardware.cpus,
         .in_use = node.in_use,
         .usable = node.state == NodeState::up && node.daemon_up && !left_out});
    if (node.state == NodeState::do_not_use) set_state(i, NodeState::up);
  }
  return loads;
}

}  // namespace launchsim::orte
