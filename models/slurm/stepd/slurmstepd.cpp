#include "models/slurm/stepd/slurmstepd.h"

#include <cerrno>
#include <utility>

#include <fmt/core.h>

#include "models/core/overloaded.h"
#include "models/slurm/rpc/plugin_host.h"
#include "models/slurm/stepd/client_link.h"
#include "models/slurm/stepd/completion.h"
#include "models/slurm/stepd/task_table.h"

namespace launchsim::slurm {

const Lifecycle<StepdState, StepdCause> stepd_lifecycle{
    "slurm.stepd",
    {"STARTING", "RUNNING", "ENDING", "REPORTING"},
    {"start_tasks", "lose_tasks", "report"},
    {{{StepdState::starting}, StepdCause::start_tasks, StepdState::running},
     {{StepdState::starting, StepdState::running}, StepdCause::lose_tasks, StepdState::ending},
     {{StepdState::ending}, StepdCause::report, StepdState::reporting}}};

namespace {

constexpr Duration stop_after_tstp = 2s;
constexpr Duration batch_report_pause = 15s;
constexpr int batch_report_tries = 240;

// The nodes of a large step pause at random before they report exits, so as not to overrun srun (_random_sleep).
Duration longest_stagger(const Installation& site, std::uint32_t nodes) {
  if (site.costs.exit_stagger_2003 > 0s) return nodes > 100 ? nodes * site.costs.exit_stagger_2003 : 0s;
  return nodes > 500 ? std::min<Duration>(nodes * site.config.tcp_timeout / 1000, 5s) : 0s;
}

class FailedExec final : public Machine {
 public:
  FailedExec(Context& os, int error) : Machine(os), error_(error) {}
  void on_start() override { os().exit(WaitStatus::exited(error_)); }

 private:
  int error_;
};

// A missing working directory is no failure: the task starts in /tmp.
int exec_errno(Mishap::Kind kind) {
  if (kind == Mishap::Kind::missing || kind == Mishap::Kind::not_in_path) return ENOENT;
  if (kind == Mishap::Kind::not_executable) return EACCES;
  return kind == Mishap::Kind::bad_format ? ENOEXEC : 0;
}

class Slurmstepd final : public Machine, private PluginHost {
 public:
  Slurmstepd(Context& os, const Installation& site, std::shared_ptr<const LaunchPlan> plan,
             std::shared_ptr<StepSocket> socket)
      : Machine(os),
        PluginHost(os, site),
        plan_(std::move(plan)),
        socket_(std::move(socket)),
        node_(plan_->positions.find(os.host()).value()),
        ranks_(plan_->tasks->layout->ranks_on(node_)),
        link_(caller, *plan_, node_),
        completion_(caller, controller, *plan_, node_) {
    step = plan_->id;
  }

  void on_start() override {
    os().contain_descendants();
    os().busy(scaled(caller.site.costs.stepd_start, 0.9 + 0.2 * os().draw("slurmstepd start")));
    os().tell(os().self().parent, pack(msg::ReturnCode{}));
    if (plan_->mpi) mpi_ = plan_->mpi(*this, node_);
    if (!plan_->srun) return load_program();
    link_.attach(*plan_->srun, [this](bool connected) {
      if (!connected) return fail_launch(Error::stdio_connection);
      mpi_ ? mpi_->before_tasks([this] { load_program(); }) : load_program();
    });
  }

  void on_bytes(ProcessId from, std::string_view bytes) override {
    if (const auto task = tasks_.find(from); task && mpi_) mpi_->on_bytes(*task, bytes);
  }

  void on_told(ProcessId from, const Message& message) override {
    const auto task = tasks_.find(from);
    if (!task) return serve(message);
    if (const auto* line = message_as<OutputLine>(message)) return link_.print(ranks_[*task], line->text);
    if (message_as<OutOfMemory>(message) != nullptr) {
      out_of_memory_ = true;
    } else if (mpi_) {
      mpi_->on_told(*task, message);
    }
  }

  void on_child_exit(ProcessId child, WaitStatus status) override {
    const auto task = tasks_.find(child);
    if (!task || state_ != StepdState::running) return;
    tasks_.record_exit(*task, status);
    socket_->running_tasks = tasks_.running_count();
    if (mpi_) mpi_->task_exited(*task, status);
    if (!std::exchange(reporting_exits_, true)) gather_exits();
  }

  // It blocks the signals that a terminal or a stray kill would send.
  void on_signal(Signal signal) override {
    if (signal == Signal::segv || signal == Signal::abort) Machine::on_signal(signal);
  }

  std::vector<Wait> waits() const override {
    if (state_ == StepdState::reporting && step.is_batch())
      return {controller.wait_for("the script's end to be accepted")};
    if (state_ >= StepdState::ending) return completion_.waits();
    std::vector<Wait> waits = mpi_ ? mpi_->waits() : std::vector<Wait>{};
    if (tasks_.running_count() > 0) waits.push_back({"its tasks to exit", tasks_.running()});
    return waits;
  }

 private:
  void print_error(std::string line) override { link_.print(ranks_.front(), line); }
  const Config& config() const { return caller.site.config; }
  void advance(StepdCause cause) { stepd_lifecycle.advance(os(), os().host_name(os().host()), state_, cause); }

  void load_program() {
    const auto mishap = os().attempt(Operation::exec, os().host(), plan_->program->name());
    if (mishap && mishap->kind == Mishap::Kind::slow) {
      os().after(mishap->takes, "load the program", [this] { start_tasks(0); });
    } else {
      start_tasks(mishap ? exec_errno(mishap->kind) : 0);
    }
  }

  void start_tasks(int exec_error) {
    if (state_ != StepdState::starting) return;
    const Executable& program = *plan_->program;
    // All are forked first, and then released together.
    os().busy(std::ssize(ranks_) * caller.site.costs.fork_task);
    for (std::uint32_t task = 0; task < ranks_.size(); ++task) {
      const Rank rank = ranks_[task];
      os().record(fact::TaskLaunched{step.job, plan_->tasks->attempt, step.step, rank});
      const ProcessId process =
          os().spawn({program.name(), program.role(), rank}, [&](Context& child) -> std::unique_ptr<Machine> {
            if (exec_error != 0) return std::make_unique<FailedExec>(child, exec_error);
            return program.instantiate(child, plan_->tasks, rank);
          });
      tasks_.add(process);
      if (mpi_) mpi_->task_started(task, process);
    }
    socket_->running_tasks = tasks_.running_count();
    advance(StepdCause::start_tasks);
    link_.post(msg::TasksLaunched{node_});
    for (const Message& request : std::exchange(early_requests_, {})) serve(request);
  }

  void fail_launch(Error error) {
    launch_error_ = error;
    link_.post(msg::TasksLaunched{node_, error});
    end_step();
  }

  void serve(const Message& request) {
    const msg::Body* body = find_body(request);
    if (body == nullptr) return;
    const auto once_running = [&](const Callback& act) {
      state_ == StepdState::starting ? early_requests_.push_back(request) : act();
    };
    std::visit(Overloaded{
                   [&](const msg::SignalTasks& m) { once_running([&] { signal_tasks(m); }); },
                   [&](const msg::SuspendTasks& m) { once_running([&] { suspend(!m.resume); }); },
                   [&](const msg::Reattach& m) { once_running([&] { link_.attach(m.client, {}); }); },
                   [&](const msg::TerminateTasks& m) {
                     watch_for_unkillable_tasks();
                     unknown_job_ |= m.unknown_job;
                     once_running([&] { signal_tasks({step, Signal::kill}); });
                   },
                   [&](const msg::StepComplete& m) { completion_.take_report(m); },
                   [&](const msg::ForwardData& m) {
                     if (mpi_) mpi_->on_forwarded(m.data);
                   },
                   [](const auto&) {},
               },
               *body);
  }

  void signal_container(Signal signal) {
    for (const ProcessId process : os().contained()) os().signal(process, signal);
  }

  void signal_tasks(const msg::SignalTasks& request) {
    const Signal signal = request.signal;
    if (signal == Signal::term || signal == Signal::kill) tasks_.mark_killed_by_command();
    if (socket_->suspended && signal != Signal::kill) return;
    if (request.whole_job == SignalScope::batch_shell) {
      for (const ProcessId shell : tasks_.running()) os().signal(shell, signal);
    } else if (signal == term_then_kill) {
      signal_container(Signal::cont);
      signal_container(Signal::term);
      os().after(config().kill_wait, "KillWait", [this] { signal_container(Signal::kill); });
    } else {
      signal_container(signal);
    }
  }

  void suspend(bool suspended) {
    if (std::exchange(socket_->suspended, suspended) == suspended) return;
    os().cancel(stop_timer_);
    signal_container(suspended ? Signal::tstp : Signal::cont);
    if (suspended) stop_timer_ = os().after(stop_after_tstp, "suspend", [this] { signal_container(Signal::stop); });
  }

  void watch_for_unkillable_tasks() {
    if (unkillable_timer_ != TimerId::none || state_ >= StepdState::ending) return;
    unkillable_timer_ = os().after(config().unkillable_step_timeout + 1s, "UnkillableStepTimeout", [this] {
      os().note(fmt::format("slurmstepd on {} gives up on step {}, which outlived SIGKILL", os().host_name(os().host()),
                            step.text()));
      controller.call(msg::UpdateNode{{os().host()}, msg::UpdateNode::To::drain, "Kill task failed"});
      end_step();
    });
  }

  // Tasks that end within a tenth of a second of each other share a message.
  void gather_exits() {
    if (tasks_.running_count() == 0) return end_step();
    os().after(caller.site.costs.exit_gathering, "gather task exits", [this] {
      if (state_ != StepdState::running) return;
      if (tasks_.running_count() == 0) return end_step();
      post_exits();
      link_.when_all_sent([this] {
        reporting_exits_ = tasks_.has_unreported();
        if (reporting_exits_) gather_exits();
      });
    });
  }

  void post_exits() {
    const Duration stagger = longest_stagger(caller.site, plan_->tasks->layout->node_count());
    for (auto& [status, tasks] : tasks_.take_unreported()) {
      for (std::uint32_t& task : tasks) task = ranks_[task];
      link_.post(msg::TasksExited{node_, std::move(tasks), out_of_memory_ ? out_of_memory_status : status},
                 stagger > 0s ? scaled(stagger, os().draw("task exit stagger")) : 0s);
    }
  }

  void end_step() {
    advance(StepdCause::lose_tasks);
    os().cancel(unkillable_timer_);
    os().busy(caller.site.costs.stepd_finish);
    signal_container(Signal::kill);
    link_.close_streams();
    post_exits();
    link_.when_all_sent([this] {
      if (unknown_job_) return os().exit({});
      completion_.await_children([this](WaitStatus below) { report_end(below); });
    });
  }

  void report_end(WaitStatus below) {
    advance(StepdCause::report);
    socket_->awaits_children = false;
    const WaitStatus status = out_of_memory_ ? out_of_memory_status
                                             : tasks_.step_status(std::max(below, as_status(launch_error_)),
                                                                  caller.site.quirks.has(quirk::last_task_code_wins));
    if (step.is_batch()) return report_script(status, 1);
    completion_.report(status, [this] { os().exit({}); });
  }

  void report_script(WaitStatus status, int tries) {
    controller.call(msg::CompleteBatch{step.job, status}, [this, status, tries](const Answer& answer) {
      if (answer.reply || tries == batch_report_tries) return os().exit({});
      os().idle_after(batch_report_pause, "batch completion retry", [=, this] { report_script(status, tries + 1); });
    });
  }

  std::shared_ptr<const LaunchPlan> plan_;
  std::shared_ptr<StepSocket> socket_;
  std::uint32_t node_;
  std::span<const Rank> ranks_;
  ClientLink link_;
  Completion completion_;
  TaskTable tasks_;
  std::unique_ptr<StepdMpi> mpi_;
  std::vector<Message> early_requests_;
  TimerId stop_timer_ = TimerId::none;
  TimerId unkillable_timer_ = TimerId::none;
  StepdState state_ = StepdState::starting;
  Error launch_error_ = Error::none;
  bool reporting_exits_ = false;
  bool out_of_memory_ = false;
  bool unknown_job_ = false;
};

}  // namespace

std::unique_ptr<Machine> make_slurmstepd(Context& os, const Installation& site, std::shared_ptr<const LaunchPlan> plan,
                                         std::shared_ptr<StepSocket> socket) {
  return std::make_unique<Slurmstepd>(os, site, std::move(plan), std::move(socket));
}

}  // namespace launchsim::slurm
