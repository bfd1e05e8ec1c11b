// mpirun, the head node process. Its members are defined by concern, in the files that the comments below name.
#pragma once

#include <deque>
#include <set>

#include "models/orte/daemon/daemon.h"
#include "models/orte/mpirun/account.h"
#include "models/orte/mpirun/checkpoint_tool.h"
#include "models/orte/mpirun/exit_status.h"
#include "models/orte/mpirun/job.h"
#include "models/orte/mpirun/node_pool.h"

namespace launchsim::orte {

class Mpirun final : public Daemon {
 public:
  Mpirun(Context& context, Request request, std::shared_ptr<Account> account);

  void on_start() override;
  void on_signal(Signal signal) override;
  void on_child_exit(ProcessId child, WaitStatus status) override;
  std::vector<Wait> waits() const override;

 private:
  struct DaemonRecord {
    ProcState state = ProcState::undef;
    bool reported = false;
    bool lost = false;
    Time last_beat{};
  };

  Mpirun(Context& context, const std::shared_ptr<Vm>& vm, std::shared_ptr<Account> account);

  // mpirun.cpp: reports, signals and leaving.
  void on_report(Vpid origin, const Report& report) override;
  void xcast(Order order) { router_.send(hnp, std::move(order)); }
  void relay(const EnvelopePtr& envelope) override;
  void interrupt(Signal signal);
  void forward(Signal signal);
  void time_out();
  void terminate_daemons();
  void on_ordered_out(bool halt) override;
  void leave(JobState state);
  void exit_process() override;
  std::vector<Wait> waits_for_jobs() const;

  // daemons.cpp: building the virtual machine.
  bool allocate();
  void change_node(const NodeChange& change);
  bool launch_daemons();
  void on_callback(const peer::Callback& callback) override;
  void enter_daemons(JobState state) { job_states().enter(os(), "0", daemon_job_, state); }
  void enter_daemon(Vpid daemon, ProcState state);

  // launch.cpp: a job from INIT to SEND_LAUNCH_MSG.
  Job& new_job(std::vector<AppContext> apps, MappingPolicy policy);
  void spawn(Vpid origin, const report::LaunchJob& spawned);
  void submit(Job& job);
  void launch_waiting_jobs();
  bool map(Job& job);
  void send_launch_message(Job& job);
  std::shared_ptr<Launch> build_launch(const Job& job, const std::vector<Rank>& relocated);
  void refuse(Job& job, JobState state, const std::string& why);
  void answer_spawner(Job& job);
  void enter(Job& job, JobState state);
  void enter_apps(Job& job, AppState state);

  // progress.cpp: ranks from RUNNING to TERMINATED.
  void on_rank_state(Child child, ProcState state) override;
  void update(Job& job, Vpid origin, const ProcRecord& record);
  void track(Job& job, Rank rank, ProcState state);
  void enter_proc(Job& job, Rank rank, ProcState state);
  void on_fence_released() override;
  void on_job_running(Job& job);
  void on_job_registered(Job& job);
  void count_ended(Job& job, Rank rank);
  void finish(Job& job);

  // errors.cpp: the error manager.
  void on_rank_error(Job& job, const ProcRecord& record);
  void on_peer_error(Vpid peer, ProcState error) override;
  void on_agent_failed(Vpid daemon, WaitStatus status) override;
  void on_daemon_lost(Vpid daemon);
  void on_srun_exit(WaitStatus status);
  void on_startup_timeout(Job& job);
  void on_file_stalled(LocalJob& /*job*/) override {}
  void abort_job(Job& job, JobState state, int code, const std::string& why);
  void abort_daemons(JobState state, int code, const std::string& why);
  void force_exit(const std::string& why);
  void remember_error(JobId job, Rank rank, std::uint32_t node, ProcState state, int exit_code);
  std::string describe(const Job& job, const ProcRecord& record) const;

  // recovery.cpp: heartbeats, restarts and checkpoints, as earlier releases had them.
  void watch_heartbeats();
  void on_heartbeat_failed(Vpid daemon, Duration silence);
  void on_rank_restarted(JobId id, const ProcRecord& record) override;
  bool survive_loss_of(Vpid daemon, const std::string& why);
  void relocate();
  void begin_checkpoint(bool terminate);
  void on_checkpoint_written(Vpid daemon);

  const Request& request() const { return vm_->request; }
  const Parameters& parameters() const { return vm_->parameters(); }
  Job& job_with(JobId id) { return jobs_[id - 1]; }

  Vm& own_vm_;
  std::shared_ptr<Account> account_;
  NodePool pool_;
  ExitStatus status_;
  std::deque<Job> jobs_;
  std::vector<Job*> awaiting_daemons_;
  std::size_t unfinished_jobs_ = 0;
  std::uint32_t relocated_launches_ = 0;
  std::uint32_t bookmark_ = 0;

  JobState daemon_job_ = JobState::undef;
  std::vector<DaemonRecord> daemons_;
  std::size_t unreported_ = 0;
  std::set<ProcessId> sruns_;
  bool daemons_aborted_ = false;
  bool aborting_ = false;
  bool forced_out_ = false;
  bool terminating_ = false;
  bool halting_ = false;  // the order to leave is a halt, addressed to every daemon
  std::optional<Time> last_interrupt_;

  std::size_t migrating_ranks_ = 0;
  bool relocation_due_ = false;
  CheckpointService checkpoints_;
  std::set<Vpid> writing_checkpoint_;
  bool terminate_after_checkpoint_ = false;
};

}  // namespace launchsim::orte
