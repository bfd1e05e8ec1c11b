// mpirun builds its node pool and starts a daemon on every node of it, even on those that get no rank.
#include <fmt/core.h>

#include "models/orte/daemon/orted.h"
#include "models/orte/mpirun/mpirun.h"

namespace launchsim::orte {
namespace {

constexpr std::size_t daemons_per_progress_report = 100;

}  // namespace

bool Mpirun::allocate() {
  if (!request().no_allocation.empty()) return false;
  pool_.allocate();
  pool_.assign_daemon(0, hnp);
  pool_.on_daemon_up(0);
  for (const NodeChange& change : request().node_changes) {
    if (change.at <= os().now()) {
      pool_.set_state(change.node, change.state);
    } else {
      loop_.after(change.at - os().now(), "node state", [this, &change] { change_node(change); });
    }
  }
  return true;
}

void Mpirun::change_node(const NodeChange& change) {
  if (terminating_) return;
  pool_.set_state(change.node, change.state);
  if (change.state != NodeState::up && change.state != NodeState::added) return;
  launch_daemons();
  relocate();
}

bool Mpirun::launch_daemons() {
  const std::vector<std::uint32_t> nodes = pool_.lacking_daemons();
  if (nodes.empty()) return true;
  if (request().plm == Plm::none) return false;

  const auto first = static_cast<Vpid>(daemons_.size());
  std::vector<Vpid> fresh;
  std::vector<HostId> hosts;
  for (const std::uint32_t node : nodes) {
    const Vpid daemon = fresh.emplace_back(daemons_.size());
    const std::optional<HostId> host = request().nodes[node].host;
    own_vm_.daemons.push_back({.host = host, .node = node});
    if (host) own_vm_.daemon_on_host[hosts.emplace_back(*host)] = daemon;
    daemons_.emplace_back();
    pool_.assign_daemon(node, daemon);
    enter_daemon(daemon, ProcState::init);
  }
  unreported_ += fresh.size();
  if (first == 1) own_vm_.tree = RadixTree(parameters().radix, static_cast<Vpid>(daemons_.size()));
  const std::vector<Vpid> children = first == 1 ? vm_->tree.children(hnp) : fresh;
  for (const Vpid child : children) router_.add_child(child);
  enter_daemons(JobState::daemons_launched);

  const Port port = vm_->daemons[hnp].port;
  if (request().plm == Plm::rsh) {
    agents_.launch(vm_->tree_spawn() ? children : fresh, port);
  } else {
    os().busy(vm_->costs().fork);
    sruns_.insert(
        os().spawn({.name = "srun"}, request().make_srun(hosts, make_orted_executable(vm_, {os().host(), port}))));
  }
  return true;
}

void Mpirun::on_callback(const peer::Callback& callback) {
  for (const auto& [daemon, port] : callback.contacts) {
    DaemonRecord& record = daemons_[daemon];
    if (std::exchange(record.reported, true)) continue;
    record.last_beat = os().now();
    own_vm_.daemons[daemon].port = port;
    enter_daemon(daemon, ProcState::running);
    pool_.on_daemon_up(vm_->daemons[daemon].node);
    --unreported_;
    const std::size_t reported = daemons_.size() - unreported_;
    if (parameters().report_launch_progress && (unreported_ == 0 || reported % daemons_per_progress_report == 0)) {
      enter_daemons(JobState::report_progress);
      os().record(fact::Printed{fmt::format("{} of {} daemons have reported", reported, daemons_.size())});
    }
    if (unreported_ > 0) continue;
    enter_daemons(JobState::daemons_reported);
    launch_waiting_jobs();
    relocate();
  }
}

void Mpirun::enter_daemon(Vpid daemon, ProcState state) {
  ProcState& current = daemons_[daemon].state;
  if (current < ProcState::terminated) proc_states().enter(os(), proc_name(0, daemon), current, state);
}

}  // namespace launchsim::orte
