#include "models/slurm/slurmd/launch.h"

#include <fmt/core.h>

namespace launchsim::slurm {
namespace {

// The job is requeued and held if it can be, and otherwise cancelled.
void report_failed_launch(NodeDaemon& daemon, JobId job, Error error) {
  daemon.controller.call(msg::Requeue{job, true}, [&daemon, job, error](const Answer& answer) {
    if (answer.error == Error::disabled || answer.error == Error::batch_only) daemon.controller.call(msg::KillJob{job});
    if (error == Error::prolog_failed) daemon.send_registration(error);
  });
}

void start_stepd(NodeDaemon& daemon, const std::shared_ptr<const LaunchPlan>& plan, const Respond& respond) {
  // The job ended during the prolog. Upstream reports success and starts nothing.
  if (daemon.spool.credentials.is_revoked(plan->id.job, plan->credential_made)) return respond(Error::none);
  auto socket = std::make_shared<StepSocket>(StepSocket{plan->id});
  socket->process = daemon.os.spawn({.name = "slurmstepd", .role = Role::daemon, .command = plan->command},
                                    [&](Context& os) { return make_slurmstepd(os, daemon.site, plan, socket); });
  daemon.starting_steps.emplace(socket->process, respond);
  daemon.spool.steps.push_back(std::move(socket));
}

void start_after_prolog(NodeDaemon& daemon, const std::shared_ptr<const LaunchPlan>& plan, const Respond& respond) {
  const JobId job = plan->id.job;
  const Callback start = [&daemon, plan, respond] { start_stepd(daemon, plan, respond); };
  if (const auto running = daemon.awaiting_prolog.find(job); running != daemon.awaiting_prolog.end()) {
    return running->second.push_back(start);
  }
  if (!daemon.spool.credentials.first_use(job) || !daemon.config.prolog) return start();

  daemon.awaiting_prolog[job];
  daemon.run_script(Operation::prolog, [&daemon, job, respond, start](bool succeeded) {
    const auto waiters = daemon.awaiting_prolog.extract(job);
    if (succeeded) {
      start();
    } else {
      daemon.os.note(fmt::format("the prolog of job {} fails on {}", job, daemon.os.host_name(daemon.os.host())));
      respond(Error::prolog_failed);
      report_failed_launch(daemon, job, Error::prolog_failed);
    }
    for (const Callback& waiter : waiters.mapped()) waiter();
  });
}

// A batch launch is acknowledged before the prolog, and its credential's age is not checked.
void launch_script(NodeDaemon& daemon, const std::shared_ptr<const LaunchPlan>& plan, const Respond& respond) {
  if (daemon.find_step(plan->id) != nullptr) {
    respond(Error::duplicate_job);
    return report_failed_launch(daemon, plan->id.job, Error::duplicate_job);
  }
  daemon.spool.credentials.notice_reissue(plan->id.job, plan->credential_made);
  if (daemon.spool.credentials.is_revoked(plan->id.job, plan->credential_made))
    return respond(Error::credential_revoked);
  respond(Error::none);
  start_after_prolog(daemon, plan, [](Error) {});
}

}  // namespace

void launch_step(NodeDaemon& daemon, const std::shared_ptr<const LaunchPlan>& plan, const Respond& respond) {
  if (plan->id.is_batch()) return launch_script(daemon, plan, respond);
  const Error error = daemon.spool.credentials.accept(plan->id, plan->credential_made, whole_seconds(daemon.os.now()),
                                                      daemon.config.credential_life);
  if (error != Error::none) return respond(error);
  start_after_prolog(daemon, plan, respond);
}

}  // namespace launchsim::slurm
