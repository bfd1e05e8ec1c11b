#include "models/slurm/srun/srun.h"

#include <algorithm>

#include <fmt/core.h>

#include "models/core/errors.h"
#include "models/slurm/commands/submission.h"
#include "models/slurm/srun/shepherd.h"
#include "models/slurm/srun/step_launch.h"

namespace launchsim::slurm {

const Lifecycle<SrunState, SrunCause> srun_lifecycle{
    "slurm.srun",
    {"ALLOCATING", "QUEUED", "CREATING_STEP", "LAUNCHED", "FINISHING"},
    {"queue", "allocate", "launch", "finish"},
    {{{SrunState::allocating}, SrunCause::queue, SrunState::queued},
     {{SrunState::allocating, SrunState::queued}, SrunCause::allocate, SrunState::creating_step},
     {{SrunState::creating_step}, SrunCause::launch, SrunState::launched},
     {{SrunState::allocating, SrunState::queued, SrunState::creating_step, SrunState::launched},
      SrunCause::finish,
      SrunState::finishing}}};

namespace {

constexpr int srun_retries = 10;
constexpr Duration ready_poll_unit = 100ms;
constexpr int ready_polls = 95;  // their pauses add up to 5 x (SuspendTimeout + ResumeTimeout)

bool step_may_start_later(Error error) {
  return error == Error::nodes_busy || error == Error::disabled || error == Error::socket_timeout;
}

class Srun final : public Client, private PluginHost {
 public:
  Srun(Context& os, const Installation& site, Environment inherited, std::shared_ptr<const SrunOptions> options)
      : Client(os, site, inherited),
        PluginHost(os, site),
        options_(std::move(options)),
        environment_(std::move(inherited)) {}

  void on_signal(Signal signal) override {
    if (signal == Signal::cont || state_ == SrunState::finishing) return;
    if (default_action(signal) != SignalAction::terminate || signal == Signal::segv || signal == Signal::abort) {
      return Machine::on_signal(signal);
    }
    const std::string why = fmt::format("it received SIG{}", signal_name(signal));
    if (!launch_) return give_up(why, std::nullopt);
    if (signal == Signal::interrupt) return on_interrupt();
    if (signal == Signal::usr1 || signal == Signal::usr2) return launch_->forward_signal(signal);
    if (signal != Signal::alarm) launch_->abort(why);
  }

  void on_child_exit(ProcessId child, WaitStatus status) override {
    if (mpi_ && child != shepherd_) mpi_->on_child_exit(child, status);
  }

  std::vector<Wait> waits() const override {
    if (launch_) return launch_->waits();
    return {controller.wait_for(state_ == SrunState::queued ? fmt::format("job {} to be given nodes", step.job)
                                                            : "its step to be created")};
  }

 private:
  void print_error(std::string line) override { print(line); }
  ProcessId start_srun(const std::vector<pmi::SpawnCommand>& commands, const SrunMpiFactory& plugin) override {
    try {
      const Command srun = options_->spawned_srun(commands, plugin);
      Environment inherited = environment_;
      inherited["SLURM_JOB_ID"] = std::to_string(step.job);
      if (options_->job.shape.overcommit) inherited["SLURM_OVERCOMMIT"] = "1";
      return os().spawn({srun.name, Role::command}, [&](Context& child) { return srun.start(child, inherited); });
    } catch (const InputError& refusal) {
      print(fmt::format("srun: error: cannot spawn: {}", refusal.what()));
      return ProcessId::none;
    }
  }
  void advance(SrunCause cause) { srun_lifecycle.advance(os(), os().host_name(os().host()), state_, cause); }

  // Answers that arrive after it has begun to leave are dropped.
  void ask(msg::Body request, OnAnswer done) { controller.call(std::move(request), unless_finishing(std::move(done))); }
  OnAnswer unless_finishing(OnAnswer done) {
    return [this, done = std::move(done)](const Answer& answer) {
      if (state_ != SrunState::finishing) done(answer);
    };
  }

  void run() override {
    os().record(fact::PhaseReached{Phase::allocate});
    const auto existing = options_->job_id ? options_->job_id : number_in(environment_, "SLURM_JOB_ID");
    if (!existing) return request_allocation();
    ask(msg::LookUpAllocation{*existing}, [this](const Answer& answer) {
      const auto* found = unpack<msg::Allocated>(answer.reply);
      if (found == nullptr) return give_up(fmt::format("its job cannot be used: {}", describe(answer.error)));
      take_allocation(*found);
    });
  }

  void request_allocation() {
    using Purpose = msg::Submit::Purpose;
    const auto submit = msg::submit(options_->immediate == 1s ? Purpose::allocate_now : Purpose::allocate,
                                    {options_, &options_->job}, os().self().command, job_listener_.open(os()));
    submit_job(os(), controller, submit, srun_retries, unless_finishing([this](const Answer& answer) {
                 const auto* allocated = unpack<msg::Allocated>(answer.reply);
                 if (allocated == nullptr)
                   return give_up(fmt::format("it got no allocation: {}", describe(answer.error)));
                 own_allocation_ = true;
                 step.job = allocated->job;
                 if (allocated->allocation) return take_allocation(*allocated);
                 if (state_ != SrunState::allocating) return;
                 advance(SrunCause::queue);
                 if (!options_->immediate) return;
                 patience_ = os().after(*options_->immediate, "--immediate",
                                        [this] { give_up("--immediate ran out", std::nullopt); });
               }));
  }

  void on_job_notice(Socket socket, const Message& message) {
    if (unpack<msg::PingSrun>(message) != nullptr) return reply(os(), socket, msg::ReturnCode{});
    os().close(socket);
    if (state_ > SrunState::queued) return;
    if (const auto* allocated = unpack<msg::Allocated>(message)) {
      own_allocation_ = true;
      take_allocation(*allocated);
    } else if (unpack<msg::JobComplete>(message) != nullptr) {
      own_allocation_ = false;
      give_up("its job was cancelled while it waited");
    }
  }

  void take_allocation(const msg::Allocated& allocated) {
    os().cancel(patience_);
    advance(SrunCause::allocate);
    step.job = allocated.job;
    attempt_ = allocated.attempt;
    step_request_ = std::make_shared<const StepRequest>(
        step_within(*options_, *allocated.allocation, environment_, own_allocation_));
    step_address_ = step_listener_.open(os());
    own_allocation_ ? await_readiness(1) : create_step();
  }

  void await_readiness(int polls) {
    ask(msg::JobReady{step.job}, [this, polls](const Answer& answer) {
      if (answer.error == Error::none) return create_step();
      if (answer.reply || polls == ready_polls)
        return give_up(fmt::format("its job is not ready: {}", describe(answer.error)));
      patience_ = os().after(polls * ready_poll_unit, "wait for nodes", [this, polls] { await_readiness(polls + 1); });
    });
  }

  void create_step() {
    os().cancel(std::exchange(patience_, TimerId::none));
    ask(msg::CreateStep{step.job, step_request_, step_address_}, [this](const Answer& answer) {
      if (const auto* created = unpack<msg::StepCreated>(answer.reply)) return launch(*created);
      if (options_->immediate || !step_may_start_later(answer.error)) {
        return give_up(fmt::format("its step was not created: {}", describe(answer.error)));
      }
      const Duration pause = std::clamp<Duration>(caller.site.config.slurmctld_timeout, 60s, 300s) +
                             whole_seconds(scaled(10s, os().draw("step retry")));
      patience_ = os().idle_after(pause, "step retry", [this] { create_step(); });
    });
  }

  void on_step_notice(Socket socket, const Message& message) {
    os().busy(caller.site.costs.srun_message);
    const bool from_node =
        unpack<msg::TasksLaunched>(message) != nullptr || unpack<msg::TasksExited>(message) != nullptr;
    from_node ? reply(os(), socket, msg::ReturnCode{}) : os().close(socket);
    if (launch_) return launch_->on_notice(body_of(message));
    if (state_ == SrunState::creating_step && patience_ != TimerId::none) create_step();
  }

  void launch(const msg::StepCreated& created) {
    advance(SrunCause::launch);
    step = created.id;
    os().record(fact::PhaseReached{Phase::launch});
    if (options_->program->role() != Role::daemon) os().record(fact::Placed{created.layout.get()});
    shepherd_ = spawn_shepherd(os(), caller.site, step, own_allocation_);
    if (options_->mpi) mpi_ = options_->mpi(*this);
    launch_.emplace(*this, static_cast<PluginHost&>(*this), *options_, mpi_.get(), created.layout,
                    [this] { finish(); });

    TaskGroup tasks{.job_id = step.text(), .attempt = attempt_, .environment = environment_};
    for (const auto& [name, value] : options_->job.environment) tasks.environment[name] = value;
    tasks.environment["SLURM_JOB_ID"] = std::to_string(step.job);
    launch_->launch(step_address_, created.credential_made, std::move(tasks));
  }

  void on_interrupt() {
    const auto previous = std::exchange(last_interrupt_, os().now());
    if (!options_->quit_on_interrupt && (!previous || os().now() - *previous >= 1s)) return;
    cancelled_ = true;
    launch_->forward_signal(Signal::interrupt);
    launch_->abort("it was interrupted");
  }

  void finish() {
    const SrunStatus& status = launch_->status();
    const auto plugin_code = mpi_ && status.status() != out_of_memory_status ? mpi_->exit_code() : std::nullopt;
    release(cancelled_ ? std::nullopt : std::optional(status.status()), [this, &status, plugin_code] {
      if (plugin_code) return leave(*plugin_code, "the MPI plugin replaces srun's status with the code of the abort");
      leave(status.exit_code(), status.rule());
    });
  }

  // Before any launch. `job_status` is what the job, if there is one, is left with.
  void give_up(const std::string& why, std::optional<WaitStatus> job_status = WaitStatus{1}) {
    os().cancel(patience_);
    release(job_status, [this, why] { fail(why); });
  }

  void release(std::optional<WaitStatus> job_status, const Callback& then) {
    advance(SrunCause::finish);
    const OnAnswer done = [this, then](const Answer&) {
      os().tell(shepherd_, pack(msg::ReturnCode{}));
      then();
    };
    own_allocation_ ? controller.call(msg::CompleteAllocation{step.job, job_status}, done) : done({});
  }

  std::shared_ptr<const SrunOptions> options_;
  Environment environment_;
  Listener job_listener_{[this](Socket socket, const Message& message) { on_job_notice(socket, message); }};
  Listener step_listener_{[this](Socket socket, const Message& message) { on_step_notice(socket, message); }};
  Address step_address_;
  std::shared_ptr<const StepRequest> step_request_;
  std::unique_ptr<SrunMpi> mpi_;
  std::optional<StepLaunch> launch_;
  SrunState state_ = SrunState::allocating;
  ProcessId shepherd_ = ProcessId::none;
  TimerId patience_ = TimerId::none;
  std::optional<Time> last_interrupt_;
  std::uint32_t attempt_ = 0;
  bool own_allocation_ = false;
  bool cancelled_ = false;
};

}  // namespace

Command srun_command(const Installation& site, std::shared_ptr<const SrunOptions> options) {
  return {"srun", [&site, options = std::move(options)](Context& os, const Environment& inherited) {
            return std::make_unique<Srun>(os, site, inherited, options);
          }};
}

}  // namespace launchsim::slurm
