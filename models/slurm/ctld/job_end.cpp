#include "models/slurm/ctld/job_end.h"

#include <fmt/core.h>

#include "models/slurm/ctld/agent.h"
#include "models/slurm/ctld/node_health.h"
#include "models/slurm/ctld/scheduler.h"
#include "models/slurm/ctld/steps.h"
#include "models/slurm/ctld/usage.h"

namespace launchsim::slurm {
namespace {

constexpr std::uint32_t most_failed_launches = 5;  // MAX_BATCH_REQUEUE

void end_cleanup(Controller& ctld, Job& job) {
  close_remaining_steps(ctld, job);
  cleanup_lifecycle.advance(ctld.os, std::to_string(job.id), job.completing, Flag::clear);
  ctld.completing_jobs.erase(job.id);
  job.holding.step_cpus = {};
  ctld.changed(job);
}

// The delay outlasts every credential of the attempt before.
void delay_next_attempt(Controller& ctld, Job& job) {
  if (job.state != JobState::pending) return;
  job.next_step = 0;
  job.eligible = ctld.second() + ctld.config.credential_life + 1s;
  if (!job.held) job.reason = "BeginTime";
  await_eligibility(ctld, job);
}

// True if that was the last node.
bool drop_from_cleanup(Controller& ctld, Job& job, NodeIndex node) {
  const auto place = job.holding.positions->find(ctld.config.nodes[node].host);
  if (!place || !job.holding.completing.report(*place)) return false;
  --ctld.records->usage[node].completing;
  leave_node(ctld, job, *place);
  ctld.changed(job);
  if (job.holding.completing.left() > 0) return false;
  end_cleanup(ctld, job);
  return true;
}

void begin_cleanup(Controller& ctld, Job& job, bool holds_cpus, msg::EndJob::Why why) {
  const std::vector<HostId>& hosts = job.holding.allocation->hosts;
  cleanup_lifecycle.advance(ctld.os, std::to_string(job.id), job.completing, Flag::set);
  ctld.completing_jobs.insert(job.id);
  job.holding.completing = Countdown(hosts.size());
  for (std::size_t place = 0; place < hosts.size(); ++place) {
    const NodeIndex node = node_at(ctld, job, place);
    if (holds_cpus) release_cpus(ctld, job, place);
    ++ctld.records->usage[node].completing;
    if (ctld.records->nodes[node].state == NodeState::down && drop_from_cleanup(ctld, job, node)) {
      delay_next_attempt(ctld, job);
    }
  }
  send_to_nodes(ctld, hosts, end_job_request(ctld, job, why));
}

void cut_node_out(Controller& ctld, Job& job, NodeIndex node, std::uint32_t place) {
  ctld.os.note(fmt::format("job {} has --no-kill, so it goes on without {}", job.id, ctld.node_name(node)));
  lose_steps_on(ctld, job, ctld.config.nodes[node].host);
  if (job.state == JobState::running) release_cpus(ctld, job, place);
  leave_node(ctld, job, place);

  Allocation rest = *job.holding.allocation;
  rest.hosts.erase(rest.hosts.begin() + place);
  rest.cpus.erase(rest.cpus.begin() + place);
  job.holding.step_cpus.erase(job.holding.step_cpus.begin() + place);
  job.holding.positions = std::make_shared<const HostPositions>(rest.hosts);
  job.holding.allocation = std::make_shared<const Allocation>(std::move(rest));
  ctld.changed(job);
}

void lose_node(Controller& ctld, Job& job, NodeIndex node) {
  const HostId host = ctld.config.nodes[node].host;
  if (job.state == JobState::running) {
    for (const Step& step : job.steps) {
      if (step.positions->find(host)) notify_step_client(ctld, step.srun, msg::NodeFailed{host});
    }
    notify_job_client(ctld, job, msg::NodeFailed{host});
  }
  const auto place = job.holding.positions->find(host);
  if (place && job.request->no_kill && job.holding.allocation->hosts.size() > 1) {
    return cut_node_out(ctld, job, node, *place);
  }
  end_attempt(ctld, job, job.may_requeue ? JobCause::requeue : JobCause::lose_node, "NodeDown");
}

void announce_end(Controller& ctld, const Job& job) {
  if (job.state == JobState::completed) return;
  const std::string why = job.reason == "None" ? "" : fmt::format(" ({})", job.reason);
  const std::string_view what = job.state == JobState::pending ? "requeued" : job_lifecycle.name_of(job.state);
  ctld.os.note(fmt::format("job {} is {}{}", job.id, what, why));
}

}  // namespace

void end_attempt(Controller& ctld, Job& job, JobCause cause, std::string_view reason) {
  const bool had_nodes = job.is_active();
  const bool held_cpus = job.state == JobState::running;
  if (const auto timer = ctld.limit_timers.extract(job.id)) ctld.os.cancel(timer.mapped());
  job.reason = reason;
  job.ended = ctld.os.now();
  job.last_active = ctld.second();
  ctld.advance(job, cause);
  ctld.os.record(fact::JobEnded{job.id, job.restarts});
  announce_end(ctld, job);
  if (cause == JobCause::requeue) ++job.restarts;

  notify_job_client(ctld, job, msg::JobComplete{});
  for (const Step& step : job.steps) notify_step_client(ctld, step.srun, msg::JobComplete{});
  for (const Address& srun : std::exchange(job.waiting_sruns, {})) notify_step_client(ctld, srun, msg::JobComplete{});
  if (!had_nodes) return;
  begin_cleanup(ctld, job, held_cpus,
                cause == JobCause::time_out ? msg::EndJob::Why::time_limit : msg::EndJob::Why::ended);
}

Error complete_job(Controller& ctld, JobId id, std::optional<WaitStatus> status) {
  Job* job = ctld.find_job(id);
  if (job == nullptr) return Error::invalid_job;
  if (job->is_finished()) {
    if (status && job->status.raw == 0) job->status = *status;
    ctld.changed(*job);
    return Error::already_done;
  }
  if (job->is_completing() || (job->state == JobState::pending && job->is_batch())) return Error::none;
  if (!status || job->state == JobState::pending) {
    end_attempt(ctld, *job, JobCause::cancel);
    return Error::none;
  }

  job->status = *status;
  if (status == out_of_memory_status) {
    end_attempt(ctld, *job, JobCause::exhaust_memory, "OutOfMemory");
  } else if (status->raw != 0) {
    end_attempt(ctld, *job, JobCause::fail, status->signalled() ? "JobLaunchFailure" : "NonZeroExitCode");
  } else if (job->state == JobState::running && job->deadline() + ctld.config.over_time_limit < ctld.second()) {
    end_attempt(ctld, *job, JobCause::time_out, "TimeLimit");
  } else {
    end_attempt(ctld, *job, JobCause::succeed);
  }
  return Error::none;
}

Error requeue_job(Controller& ctld, JobId id, bool hold) {
  Job* job = ctld.find_job(id);
  if (job == nullptr) return Error::invalid_job;
  if (!job->is_batch()) return Error::batch_only;
  if (!job->may_requeue) return Error::disabled;
  if (job->state == JobState::pending) return Error::job_pending;
  job->held = hold;
  job->reason = hold ? "JobHeldUser" : "None";
  if (job->is_active()) {
    end_attempt(ctld, *job, JobCause::requeue, job->reason);
    return Error::none;
  }
  ++job->restarts;
  ctld.advance(*job, JobCause::requeue);
  if (!job->is_completing()) delay_next_attempt(ctld, *job);
  return Error::none;
}

void requeue_failed_launch(Controller& ctld, JobId id, std::uint32_t attempt) {
  Job* job = ctld.find_job(id);
  if (job == nullptr || !job->is_active() || job->restarts != attempt) return;
  ctld.os.attribute_to(job->holding.batch_host);
  job->held = ++job->failed_launches >= most_failed_launches;
  if (job->held) job->failed_launches = 0;
  end_attempt(ctld, *job, JobCause::requeue, job->held ? "JobHoldMaxRequeue" : "LaunchUndelivered");
}

void lose_batch_script(Controller& ctld, Job& job) {
  job.status = WaitStatus{1};
  if (job.may_requeue) return requeue_failed_launch(ctld, job.id, job.restarts);
  end_attempt(ctld, job, JobCause::lose_node);
}

void fail_jobs_on(Controller& ctld, NodeIndex node) {
  for (const JobId id : std::vector(ctld.records->usage[node].jobs)) {
    Job& job = ctld.records->jobs.at(id);
    // On this path upstream does not delay a requeued job.
    if (job.is_completing()) {
      drop_from_cleanup(ctld, job, node);
    } else {
      lose_node(ctld, job, node);
    }
  }
}

bool finish_epilog(Controller& ctld, JobId id, NodeIndex node, Error error) {
  Job* job = ctld.find_job(id);
  if (job == nullptr) return false;
  if (error != Error::none) drain_node(ctld, node, "Epilog error");
  if (!job->is_completing() || !drop_from_cleanup(ctld, *job, node)) return false;
  delay_next_attempt(ctld, *job);
  return true;
}

void repeat_termination(Controller& ctld, Job& job) {
  std::vector<HostId> hosts;
  for (std::size_t place = 0; place < job.holding.allocation->hosts.size(); ++place) {
    if (!job.holding.completing.waits_for(place)) continue;
    const NodeIndex node = node_at(ctld, job, place);
    if (ctld.records->nodes[node].state == NodeState::down) {
      finish_epilog(ctld, job.id, node, Error::none);
    } else if (ctld.records->nodes[node].not_responding == Flag::clear) {
      hosts.push_back(job.holding.allocation->hosts[place]);
    }
  }
  send_to_nodes(ctld, std::move(hosts), end_job_request(ctld, job, msg::EndJob::Why::ended));
}

msg::EndJob end_job_request(const Controller& ctld, const Job& job, msg::EndJob::Why why) {
  const Holding& holding = job.holding;
  const auto nodes = static_cast<std::uint32_t>(holding.allocation ? holding.allocation->hosts.size() : 0);
  return {msg::end_job_name(why), why,  job.id, ctld.second(), whole_seconds(job.started.value_or(0s)),
          holding.positions,      nodes};
}

}  // namespace launchsim::slurm
