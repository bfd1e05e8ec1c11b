// srun's watch over one step, from the launch until every task is accounted for (api/step_launch.c).
#pragma once

#include "models/slurm/commands/stdio_server.h"
#include "models/slurm/rpc/plugin_host.h"
#include "models/slurm/srun/exit_rule.h"
#include "models/slurm/srun/options.h"

namespace launchsim::slurm {

class StepLaunch {
 public:
  // `mpi` may be null.
  StepLaunch(const Client& srun, PluginHost& host, const SrunOptions& options, SrunMpi* mpi,
             std::shared_ptr<const Layout> layout, Callback done);

  void launch(Address messages, Time credential_made, TaskGroup tasks);
  void on_notice(const msg::Body& notice);
  void forward_signal(Signal signal);
  // Has the step killed, and waits KillWait + 2 s at most.
  void abort(std::string_view why);

  const SrunStatus& status() const { return status_; }
  std::vector<Wait> waits() const;

 private:
  enum class Stage : std::uint8_t { launching, watching, killing, draining, over };
  struct NodeProgress {
    std::uint32_t running;  // tasks with no status yet
    bool started = false;
  };

  void fail_nodes(std::vector<NodeResult> failures);
  void on_launched(const msg::TasksLaunched& launched);
  void on_exited(const msg::TasksExited& exited);
  void on_step_missing(std::uint32_t node);
  void on_stream_change(std::uint32_t node);
  void mark_started(std::uint32_t node);
  void write_off(std::uint32_t node);
  void make_progress();
  void kill_and_wait();
  void drain_output();
  void finish();

  const Client& srun_;
  PluginHost& host_;
  Context& os_;
  const Config& config_;
  const SrunOptions& options_;
  SrunMpi* mpi_;
  std::shared_ptr<const Layout> layout_;
  std::shared_ptr<const LaunchPlan> plan_;
  Callback done_;
  StdioServer stdio_;
  SrunStatus status_;

  Stage stage_ = Stage::launching;
  std::vector<NodeProgress> nodes_;
  std::vector<bool> task_exited_;
  std::uint32_t nodes_unstarted_;
  std::uint32_t tasks_running_;
  bool aborted_ = false;
  bool seen_exit_ = false;
  bool seen_bad_exit_ = false;
  bool seen_kill_ = false;
  bool all_started_ = false;
  std::uint32_t complaints_ = 0;
  TimerId deadline_ = TimerId::none;
  TimerId wait_timer_ = TimerId::none;
};

}  // namespace launchsim::slurm
