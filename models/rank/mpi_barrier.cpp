#include "models/rank/mpi_barrier.h"

#include <algorithm>
#include <map>
#include <utility>

#include "models/core/reverse_tree.h"

namespace launchsim::rank {
namespace {

constexpr std::uint32_t barrier_radix = 4;

struct BarrierMessage final : Payload {
  enum class Kind : std::uint8_t { hello, arrived, released };

  BarrierMessage(Kind what, std::uint32_t from) : kind(what), node(from) {}
  std::string_view name() const override { return "MPI_Barrier"; }
  Bytes size() const override { return 32; }

  Kind kind;
  std::uint32_t node;
};

}  // namespace

// A node's shared memory, and the address that MPI_Init would have made known to the other nodes.
struct MpiBarrier::Node {
  std::vector<ProcessId> waiting;
  ProcessId leader = ProcessId::none;
  std::optional<Port> port;
};

struct MpiBarrier::Leader {
  std::uint32_t node;
  TreePosition tree;
  std::map<std::uint32_t, Socket> links;
  std::vector<std::uint32_t> arrived;  // children
  std::optional<std::uint32_t> lost;   // a neighbour whose connection has failed
  bool reported = false;
};

MpiBarrier::MpiBarrier(Context& os, const TaskGroup& group, Rank rank, Callback released)
    : os_(os), layout_(*group.layout), rank_(rank), released_(std::move(released)) {
  if (!group.library_state->has_value()) *group.library_state = std::vector<Node>(layout_.node_count());
  nodes_ = std::any_cast<std::vector<Node>>(group.library_state.get());
}

MpiBarrier::~MpiBarrier() = default;

bool MpiBarrier::enter() {
  const std::uint32_t node = layout_.node_of(rank_);
  const auto local = layout_.ranks_on(node);
  Node& shared = (*nodes_)[node];
  shared.waiting.push_back(os_.self().id);
  if (local.front() == rank_) {
    if (!leader_) lead();
    return advance();
  }
  if (shared.waiting.size() == local.size()) {
    os_.tell(shared.leader, std::make_shared<BarrierMessage>(BarrierMessage::Kind::arrived, node));
  }
  return false;
}

// Of two neighbours in the tree, the later to get here connects.
void MpiBarrier::lead() {
  const std::uint32_t node = layout_.node_of(rank_);
  leader_ = std::make_unique<Leader>(Leader{node, depth_first_position(node, layout_.node_count(), barrier_radix)});
  (*nodes_)[node].leader = os_.self().id;
  (*nodes_)[node].port = os_.listen(Port::any, *this);

  std::vector<std::uint32_t> neighbours = leader_->tree.children;
  if (const auto parent = leader_->tree.parent) neighbours.push_back(*parent);
  for (const std::uint32_t neighbour : neighbours) {
    const std::optional<Port> port = (*nodes_)[neighbour].port;
    if (!port) continue;
    const Socket socket = leader_->links[neighbour] = os_.connect({layout_.hosts()[neighbour], *port}, *this);
    os_.send(socket, std::make_shared<BarrierMessage>(BarrierMessage::Kind::hello, node));
  }
}

bool MpiBarrier::advance() {
  Leader& leader = *leader_;
  if (leader.reported || (*nodes_)[leader.node].waiting.size() < layout_.ranks_on(leader.node).size() ||
      leader.arrived.size() < leader.tree.children.size()) {
    return false;
  }
  if (!leader.tree.parent) {
    release();
    return true;
  }
  if (const auto link = leader.links.find(*leader.tree.parent); link != leader.links.end()) {
    os_.send(link->second, std::make_shared<BarrierMessage>(BarrierMessage::Kind::arrived, leader.node));
    leader.reported = true;
  }
  return false;
}

void MpiBarrier::release() {
  const Message released = std::make_shared<BarrierMessage>(BarrierMessage::Kind::released, leader_->node);
  for (const std::uint32_t child : std::exchange(leader_->arrived, {})) os_.send(leader_->links[child], released);
  for (const ProcessId process : std::exchange((*nodes_)[leader_->node].waiting, {})) {
    if (process != os_.self().id) os_.tell(process, released);
  }
  leader_->reported = false;
}

bool MpiBarrier::on_told(const Message& message) {
  const auto* told = message_as<BarrierMessage>(message);
  if (told == nullptr) return false;
  if (told->kind == BarrierMessage::Kind::released || advance()) released_();
  return true;
}

void MpiBarrier::on_message(Socket socket, const Message& message) {
  const auto* received = message_as<BarrierMessage>(message);
  if (received == nullptr) return;
  leader_->links[received->node] = socket;
  if (received->kind == BarrierMessage::Kind::released) {
    release();
    return released_();
  }
  if (received->kind == BarrierMessage::Kind::arrived) leader_->arrived.push_back(received->node);
  if (advance()) released_();
}

void MpiBarrier::on_closed(Socket socket, SocketError error) {
  for (const auto& [neighbour, link] : leader_->links) {
    if (link == socket && error != SocketError::closed) leader_->lost = neighbour;
  }
}

Wait MpiBarrier::wait() const {
  const std::uint32_t node = layout_.node_of(rank_);
  const Node& shared = (*nodes_)[node];
  Wait wait{.what = "MPI_Barrier"};
  const bool node_ready = shared.waiting.size() == layout_.ranks_on(node).size();
  if (node_ready && !leader_) {
    wait.processes.push_back(shared.leader);
    return wait;
  }
  if (node_ready && leader_->lost)
    return {.what = "MPI_Barrier, over a connection that has failed", .hosts = {layout_.hosts()[*leader_->lost]}};
  wait.peer = os_.self().name;
  if (!node_ready) {
    wait.hosts.push_back(os_.host());
    return wait;
  }
  for (const std::uint32_t child : leader_->tree.children) {
    if (std::ranges::count(leader_->arrived, child) == 0) wait.hosts.push_back(layout_.hosts()[child]);
  }
  const auto parent = leader_->tree.parent;
  if (wait.hosts.empty() && parent) wait.hosts.push_back(layout_.hosts()[*parent]);
  return wait;
}

}  // namespace launchsim::rank
