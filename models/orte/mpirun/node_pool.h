// mpirun's nodes: their states, their slots and their daemons.
#pragma once

#include <optional>
#include <vector>

#include "models/orte/mpirun/mapper.h"
#include "models/orte/radix_tree.h"

namespace launchsim::orte {

class NodePool {
 public:
  NodePool(Context& os, const Request& request) : os_(os), request_(request), nodes_(request.nodes.size()) {}

  // Every node is UP, but for one whose first change is to ADDED, which stays out until then.
  void allocate();
  void set_state(std::uint32_t node, NodeState state);

  std::vector<std::uint32_t> lacking_daemons() const;
  void assign_daemon(std::uint32_t node, Vpid daemon) { nodes_[node].daemon = daemon; }
  Vpid daemon_of(std::uint32_t node) const { return nodes_[node].daemon.value_or(hnp); }
  void on_daemon_up(std::uint32_t node);
  void on_daemon_lost(std::uint32_t node);

  // What one mapping may use. It skips a DO_NOT_USE node, which is UP again afterwards.
  std::vector<NodeLoad> open_for_mapping();
  void take_slot(std::uint32_t node) { ++nodes_[node].in_use; }
  void free_slot(std::uint32_t node) { --nodes_[node].in_use; }

 private:
  struct Node {
    NodeState state = NodeState::undef;
    std::optional<Vpid> daemon;
    bool daemon_up = false;
    std::uint32_t in_use = 0;
  };

  Context& os_;
  const Request& request_;
  std::vector<Node> nodes_;
};

}  // namespace launchsim::orte
