#include "models/slurm/slurmd/termination.h"

#include <algorithm>
#include <array>

namespace launchsim::slurm {
namespace {

constexpr auto first_pauses = std::to_array<Duration>({20ms, 50ms, 100ms, 500ms});  // together they count as 1 s
constexpr std::uint32_t most_nodes_reporting_at_once = 64;

Duration grace_period(const Config& config) { return std::max<Duration>(config.kill_wait, 5s); }

void signal_stepd(NodeDaemon& daemon, const StepSocket& step, Signal signal) {
  daemon.os.tell(step.process, pack(msg::SignalTasks{step.id, signal}));
}

class Termination : public std::enable_shared_from_this<Termination> {
 public:
  Termination(NodeDaemon& daemon, msg::EndJob request) : daemon_(daemon), request_(std::move(request)) {}

  // False if the node had nothing of the job and there is no epilog to run.
  bool begin() {
    const auto steps = daemon_.steps_of(request_.job);
    for (const StepSocket* step : steps) {
      if (step->suspended || is_orphan()) {
        daemon_.os.tell(step->process, pack(msg::TerminateTasks{step->id, is_orphan()}));
      } else {
        signal_stepd(daemon_, *step, Signal::cont);
        signal_stepd(daemon_, *step, Signal::term);
      }
    }
    if (steps.empty() && !daemon_.config.epilog) {
      forget_job();
      return false;
    }
    poll();
    return true;
  }

  void report(Error error) {
    daemon_.ending_jobs.erase(request_.job);
    if (is_orphan()) return;
    daemon_.os.after(wait_for_turn(), "EpilogMsgTime", [&daemon = daemon_, job = request_.job, error] {
      daemon.controller.notify(msg::EpilogComplete{job, error});
    });
  }

 private:
  bool is_orphan() const { return request_.why == msg::EndJob::Why::orphan; }

  void poll() {
    const auto steps = daemon_.steps_of(request_.job);
    if (steps.empty()) return run_epilog();
    const bool grace_is_over = !killing_ && waited_ >= grace_period(daemon_.config);
    if (grace_is_over) {
      killing_ = true;
      waited_ = 0s;
      polls_ = 0;
    }
    if (grace_is_over || (killing_ && waited_ > 1s)) {
      for (const StepSocket* step : steps) daemon_.os.tell(step->process, pack(msg::TerminateTasks{step->id}));
    }
    const Callback again = [self = shared_from_this()] { self->poll(); };
    // Steps that outlast SIGKILL this long may never end.
    if (killing_ && waited_ > 10s) {
      daemon_.os.idle_after(10s, "wait for steps", again);
    } else {
      daemon_.os.after(next_pause(), "wait for steps", again);
    }
  }

  Duration next_pause() {
    if (polls_ < first_pauses.size()) {
      if (polls_ + 1 == first_pauses.size()) waited_ = 1s;
      return first_pauses[polls_++];
    }
    const Duration pause = waited_ > 10s ? std::min<Duration>(grace_period(daemon_.config) - waited_, 10s) : 1s;
    waited_ += pause;
    return pause;
  }

  void forget_job() {
    const Time now = whole_seconds(daemon_.os.now());
    daemon_.spool.credentials.forget_after(request_.job, now + daemon_.config.credential_life, now);
  }

  void run_epilog() {
    forget_job();
    if (!daemon_.config.epilog) return report(Error::none);
    daemon_.run_script(Operation::epilog, [self = shared_from_this()](bool succeeded) {
      self->report(succeeded ? Error::none : Error::epilog_failed);
    });
  }

  // The nodes of a large job report in turn, each in its own slot of the clock.
  Duration wait_for_turn() const {
    const Duration slot = daemon_.config.epilog_msg_time;
    if (request_.node_count <= most_nodes_reporting_at_once || slot == 0s) return 0s;
    const Duration cycle = request_.node_count * slot;
    const Duration turn = request_.positions ? request_.positions->find(daemon_.os.host()).value_or(0) * slot : 0s;
    return (turn - daemon_.os.now() % 1000s % cycle + cycle) % cycle;
  }

  NodeDaemon& daemon_;
  msg::EndJob request_;
  bool killing_ = false;
  Duration waited_{};
  std::size_t polls_ = 0;
};

}  // namespace

void end_job_on_node(NodeDaemon& daemon, const msg::EndJob& request, const Respond& respond) {
  if (request.why == msg::EndJob::Why::time_limit) {
    for (const StepSocket* step : daemon.steps_of(request.job)) {
      if (!step->id.is_batch()) signal_stepd(daemon, *step, Signal::term);
    }
  }
  if (!daemon.ending_jobs.insert(request.job).second) return respond(Error::none);
  daemon.spool.credentials.revoke(request.job, request.sent, request.job_started);

  const auto termination = std::make_shared<Termination>(daemon, request);
  if (daemon.is_launching(request.job) || request.why != msg::EndJob::Why::ended) {
    respond(Error::none);
    return daemon.after_launches(request.job, [termination] {
      if (!termination->begin()) termination->report(Error::none);
    });
  }
  if (termination->begin()) return respond(Error::none);
  daemon.ending_jobs.erase(request.job);
  respond(Error::already_complete);
}

void end_late_step(NodeDaemon& daemon, StepId step) {
  const auto send = [&daemon, step](Signal signal) {
    if (const StepSocket* socket = daemon.find_step(step)) signal_stepd(daemon, *socket, signal);
  };
  send(Signal::cont);
  send(Signal::term);
  daemon.os.after(grace_period(daemon.config), "KillWait", [send] { send(Signal::kill); });
}

}  // namespace launchsim::slurm
