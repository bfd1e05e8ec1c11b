// Follows 4.1.4's state/orted and errmgr/default_orted.
#include "models/orte/daemon/orted.h"

#include <algorithm>

#include <fmt/core.h>

#include "models/orte/daemon/daemon.h"
#include "models/orte/quirks.h"

namespace launchsim::orte {
namespace {

class Orted final : public Daemon {
 public:
  Orted(Context& context, VmPtr vm, Vpid self, Vpid lifeline, Address address)
      : Daemon(context, std::move(vm), self), lifeline_(lifeline), lifeline_address_(address) {}

  void on_start() override {
    os().busy(vm_->costs().orted_start);
    loop_.run([this] {
      const Port port = router_.listen();
      router_.connect_lifeline(lifeline_, lifeline_address_);
      const std::vector<Vpid> children = vm_->tree.children(self_);
      for (const Vpid child : children) router_.add_child(child);
      if (vm_->tree_spawn()) agents_.launch(children, port);
      on_callback({{{self_, port}}});
      start_beating();
    });
  }

  void on_signal(Signal signal) override {
    const bool fatal = signal == Signal::term || signal == Signal::interrupt;
    if (signal == Signal::pipe) return;
    if (!fatal && !is_forwarded(signal)) return Machine::on_signal(signal);
    killer_.interrupt();
    loop_.run([=, this] { fatal ? give_up() : signal_ranks(signal); });
  }

  std::vector<Wait> waits() const override {
    if (exit_ordered_) return {wait_for_children()};
    std::vector<Wait> waits = common_waits();
    if (!waits.empty()) return waits;
    const bool stuck =
        std::ranges::any_of(ranks().jobs(), [](const LocalJob& job) { return job.ended < job.ranks.size(); });
    if (stuck) return {{.what = "the end of a failed rank, which it never counts, before it reports its node's ranks"}};
    return {vm_->wait_for("its next order", {lifeline_})};
  }

 private:
  void start_beating() {
    const Parameters& parameters = vm_->parameters();
    const std::chrono::seconds rate(parameters.sample_rate > 0 ? parameters.sample_rate : parameters.heartbeat_rate);
    if (rate > 0s) loop_.every(rate, "heartbeat", [this] { router_.send(hnp, report::Heartbeat{}); });
  }

  // Under tree spawn one callback speaks for a whole subtree.
  void on_callback(const peer::Callback& callback) override {
    gathered_.contacts.insert(gathered_.contacts.end(), callback.contacts.begin(), callback.contacts.end());
    if (agents_.all_reported() && !exit_ordered_) router_.send(lifeline_, std::exchange(gathered_, {}));
  }

  void on_agent_failed(Vpid daemon, WaitStatus status) override {
    router_.send(hnp, report::AgentFailed{daemon, status});
  }

  void on_rank_state(Child child, ProcState state) override {
    LocalJob& job = *child.job;
    if (state == ProcState::iof_complete || exit_ordered_) return;
    if (state == ProcState::running) return count_forked(job);
    if (state == ProcState::registered) return count_registered(job);
    if (state == ProcState::waitpid_fired || state == ProcState::killed_by_cmd) return count_ended(child);
    if (state == ProcState::failed_to_launch || state == ProcState::failed_to_start) return count_unstarted(job, state);

    if (!std::exchange(job.failure_reported, true)) {
      ProcRecord record = child.rank->record();
      record.state = state;
      router_.send(hnp, report::UpdateProcState{job.launch->job, {record}});
    }
    if (state != ProcState::called_abort && !vm_->has(quirk::failed_rank_never_ends)) count_ended(child);
  }

  void count_forked(LocalJob& job) {
    if (++job.forked < job.ranks.size()) return;
    enter(job, JobState::local_launch_complete);
    report_all(job);
  }

  void count_registered(const LocalJob& job) {
    if (job.registered < job.ranks.size()) return;
    report::Registered registered{job.launch->job};
    registered.ranks.reserve(job.ranks.size());
    for (const LocalRank& rank : job.ranks) registered.ranks.push_back(rank.rank);
    router_.send(hnp, std::move(registered));
  }

  void count_ended(Child child) {
    child.rank->alive = false;
    if (child.rank->state != ProcState::killed_by_cmd) child.rank->state = ProcState::terminated;
    if (++child.job->ended == child.job->ranks.size()) report_all(*child.job);
  }

  void count_unstarted(LocalJob& job, ProcState state) {
    if (++job.ended < job.ranks.size()) return;
    if (job.forked == 0)
      enter(job, state == ProcState::failed_to_start ? JobState::failed_to_start : JobState::failed_to_launch);
    report_all(job);
  }

  void report_all(const LocalJob& job) {
    report::UpdateProcState update{job.launch->job};
    update.records.reserve(job.ranks.size());
    for (const LocalRank& rank : job.ranks) update.records.push_back(rank.record());
    router_.send(hnp, std::move(update));
  }

  void enter(LocalJob& job, JobState state) {
    job_states().enter(os(), seen_here(std::to_string(job.launch->job)), job.state, state);
  }
  std::string seen_here(std::string_view subject) const {
    return fmt::format("{} at {}", subject, vm_->node_name(self_));
  }

  void on_rank_restarted(JobId job, const ProcRecord& record) override {
    router_.send(hnp, report::UpdateProcState{job, {record}});
  }

  void on_file_stalled(LocalJob& job) override { enter(job, JobState::sensor_bound_exceeded); }

  void on_peer_error(Vpid peer, ProcState error) override {
    if (error == ProcState::failed_to_connect && exit_ordered_) return;
    if (error == ProcState::comm_failed && exit_ordered_) return on_ordered_out(false);
    ProcState state = ProcState::running;
    proc_states().enter(os(), seen_here(proc_name(0, peer)), state, error);
    if (error != ProcState::comm_failed) return give_up();
    if (vm_->tree.parent(peer) != self_ || !vm_->tree_spawn()) return;
    if (!vm_->has(quirk::lost_child_unreported)) return router_.send(hnp, report::ChildLost{peer});
    os().note(fmt::format("orted on {} has lost its child on {}, and does not tell mpirun", vm_->node_name(self_),
                          vm_->node_name(peer)));
  }

  void on_ordered_out(bool halt) override {
    if (halt || router_.children().empty()) quit();
  }

  void give_up() {
    exit_code_ = 1;
    quit();
  }

  void exit_process() override { os().exit(WaitStatus::exited(exit_code_)); }

  Vpid lifeline_;
  Address lifeline_address_;
  peer::Callback gathered_;
  int exit_code_ = 0;
};

class OrtedExecutable final : public Executable {
 public:
  OrtedExecutable(VmPtr vm, Address mpirun) : vm_(std::move(vm)), mpirun_(mpirun) {}

  std::string_view name() const override { return "orted"; }
  Role role() const override { return Role::daemon; }
  std::unique_ptr<Machine> instantiate(Context& os, const std::shared_ptr<const TaskGroup>& /*group*/,
                                       Rank /*rank*/) const override {
    return make_orted(os, vm_, vm_->daemon_on_host.at(os.host()), hnp, mpirun_);
  }

 private:
  VmPtr vm_;
  Address mpirun_;
};

}  // namespace

std::unique_ptr<Machine> make_orted(Context& os, VmPtr vm, Vpid self, Vpid lifeline, Address address) {
  return std::make_unique<Orted>(os, std::move(vm), self, lifeline, address);
}

std::shared_ptr<const Executable> make_orted_executable(VmPtr vm, Address mpirun) {
  return std::make_shared<OrtedExecutable>(std::move(vm), mpirun);
}

}  // namespace launchsim::orte
