// What mpirun and orted have in common: mpirun is daemon 0, and runs the ranks of its own node.
#pragma once

#include "models/orte/daemon/agents.h"
#include "models/orte/daemon/kill_sequence.h"
#include "models/orte/daemon/pmix_host.h"
#include "models/orte/daemon/sensors.h"

namespace launchsim::orte {

// "1.3" for rank 3 of job 1. Job 0 is the daemons.
std::string proc_name(JobId job, Rank rank);
// Whether mpirun and orted hand this signal on to the ranks.
bool is_forwarded(Signal signal);

class Daemon : public Machine, private Router::Listener {
 public:
  void on_told(ProcessId from, const Message& message) override;
  void on_child_exit(ProcessId child, WaitStatus status) override;

 protected:
  Daemon(Context& context, VmPtr vm, Vpid self);

  // `child.rank->state` has been set to `state`, unless it already held an error.
  virtual void on_rank_state(Child child, ProcState state) = 0;
  // The rank failed as `record` says, and has been forked again.
  virtual void on_rank_restarted(JobId job, const ProcRecord& record) = 0;
  virtual void on_file_stalled(LocalJob& job) = 0;
  virtual void on_callback(const peer::Callback& callback) = 0;
  virtual void on_agent_failed(Vpid daemon, WaitStatus status) = 0;
  virtual void on_report(Vpid /*origin*/, const Report& /*report*/) {}
  virtual void on_fence_released() {}
  // Its own ranks are dead, and it has been told to leave.
  virtual void on_ordered_out(bool halt) = 0;
  virtual void relay(const EnvelopePtr& envelope);
  virtual void exit_process() = 0;

  // Leaves the event loop, kills what ranks are left, closes its connections and exits.
  void quit();
  void signal_ranks(Signal signal);
  std::vector<Wait> common_waits() const;
  Wait wait_for_children() const;

  const VmPtr vm_;
  const Vpid self_;
  EventLoop loop_;
  Router router_;
  Agents agents_;
  KillSequence killer_;
  bool exit_ordered_ = false;

  const LocalRanks& ranks() const { return ranks_; }

 private:
  class Host final : public PmixHost {
   public:
    explicit Host(Daemon& daemon) : PmixHost(daemon.os(), *daemon.vm_, daemon.self_, daemon.router_), daemon_(daemon) {}
    void client_connected(const pmix::Proc& client) override;
    void client_finalized(const pmix::Proc& client) override;
    void abort(const pmix::Proc& client, int status, Callback done) override;

   private:
    Daemon& daemon_;
  };

  void on_envelope(const EnvelopePtr& envelope) override;
  void obey(const EnvelopePtr& envelope, const Order& order);
  void receive(Vpid origin, const PeerMessage& message);
  void add_local_procs(const LaunchPtr& launch);
  void fork_ranks(LocalJob& job);
  void start_sensors();
  void reap(ProcessId process, WaitStatus status);
  bool restart_in_place(Child child, ProcState state);
  void activate(Child child, ProcState state);
  void kill_ranks(Callback done);
  void checkpoint(bool then_continue);

  Host pmix_;
  LocalRanks ranks_;
  Sensors sensors_;
  bool sensing_ = false;
};

}  // namespace launchsim::orte
