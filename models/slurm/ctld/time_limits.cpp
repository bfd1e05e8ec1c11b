#include "models/slurm/ctld/time_limits.h"

#include <fmt/core.h>

#include "models/slurm/ctld/agent.h"
#include "models/slurm/ctld/job_end.h"
#include "models/slurm/ctld/steps.h"

namespace launchsim::slurm {
namespace {

constexpr Duration limit_check_period = 30s;  // PERIODIC_TIMEOUT

Duration inactivity_allowed(const Config& config) {
  return whole_seconds(config.inactive_limit * 4 / 3) + config.message_timeout + 1s;
}

void ping_sruns(Controller& ctld, Duration period) {
  for (const JobId id : ctld.active_jobs) {
    const Job& job = ctld.records->jobs.at(id);
    if (!job.client || job.last_active > ctld.second() - period) continue;
    ctld.caller.call(*job.client, pack(msg::PingSrun{}), ctld.config.message_timeout,
                     [&ctld, id](const Answer& answer) {
                       if (answer.reply) ctld.records->jobs.at(id).last_active = ctld.second();
                     });
  }
}

void end_inactive_jobs(Controller& ctld) {
  for (const JobId id : std::set(ctld.active_jobs)) {
    Job& job = ctld.records->jobs.at(id);
    if (!job.client || job.state != JobState::running) continue;
    if (job.last_active > ctld.second() - inactivity_allowed(ctld.config)) continue;
    ctld.os.attribute_to(job.client->host);
    end_attempt(ctld, job, JobCause::time_out, "InactiveLimit");
  }
}

}  // namespace

void watch_step_limit(Controller& ctld, const Job& job, const Step& step) {
  if (step.request->time_limit >= never) return;
  const Time due =
      ctld.next_tick(limit_check_period, whole_seconds(job.accounts[step.account].started) + step.request->time_limit);
  ctld.at(due, "step time limit", [&ctld, id = step.id, attempt = job.restarts] {
    Job* owner = ctld.find_job(id.job);
    const Step* late = owner != nullptr && owner->restarts == attempt ? find_step(*owner, id) : nullptr;
    if (late == nullptr) return;
    ctld.os.note(fmt::format("step {} is past its time limit", id.text()));
    send_to_nodes(ctld, late->layout->hosts(), msg::StepTimeLimit{id});
  });
}

void watch_time_limit(Controller& ctld, const Job& job) {
  if (const auto timer = ctld.limit_timers.extract(job.id)) ctld.os.cancel(timer.mapped());
  const Time due = job.deadline() + ctld.config.over_time_limit;
  if (job.state != JobState::running || due >= never) return;
  ctld.limit_timers[job.id] = ctld.at(ctld.next_tick(limit_check_period, due), "time limit", [&ctld, id = job.id] {
    end_attempt(ctld, ctld.records->jobs.at(id), JobCause::time_out, "TimeLimit");
  });
}

void watch_inactive_jobs(Controller& ctld) {
  if (ctld.config.inactive_limit == 0s) return;
  const Duration period = std::max<Duration>(whole_seconds(ctld.config.inactive_limit / 3), 1s);
  ctld.every(period, "srun ping", [&ctld, period] { ping_sruns(ctld, period); });
  ctld.every(limit_check_period, "inactivity check", [&ctld] { end_inactive_jobs(ctld); });
}

Duration longest_inactivity(const Config& config) { return inactivity_allowed(config) + limit_check_period; }

}  // namespace launchsim::slurm
