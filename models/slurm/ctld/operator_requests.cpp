#include "models/slurm/ctld/operator_requests.h"

#include "models/slurm/ctld/admission.h"
#include "models/slurm/ctld/agent.h"
#include "models/slurm/ctld/job_end.h"
#include "models/slurm/ctld/scheduler.h"
#include "models/slurm/ctld/time_limits.h"
#include "models/slurm/ctld/usage.h"

namespace launchsim::slurm {

Error signal_job(Controller& ctld, const msg::KillJob& kill) {
  Job* job = ctld.find_job(kill.job);
  if (job == nullptr) return Error::invalid_job;
  if (job->is_finished()) return Error::already_done;
  const bool running = job->state == JobState::running;
  if (kill.signal == Signal::kill && (kill.scope != SignalScope::batch_shell || !running)) {
    end_attempt(ctld, *job, JobCause::cancel);
    return Error::none;
  }
  if (!running) return Error::in_transition;
  const bool shell_only = kill.scope == SignalScope::batch_shell;
  if (shell_only && !job->is_batch()) return Error::script_missing;
  send_to_nodes(ctld, shell_only ? std::vector{job->holding.batch_host} : job->holding.allocation->hosts,
                msg::SignalTasks{{job->id}, kill.signal, kill.scope});
  return Error::none;
}

Error suspend_job(Controller& ctld, const msg::Suspend& suspend) {
  Job* job = ctld.find_job(suspend.job);
  if (job == nullptr) return Error::invalid_job;
  if (job->state == JobState::pending) return Error::job_pending;
  if (job->is_finished()) return Error::already_done;
  if (suspend.resume == (job->state == JobState::running)) return suspend.resume ? Error::not_suspended : Error::none;

  if (suspend.resume) {
    job->time_suspended += ctld.second() - job->suspended_at;
    job->holding.resumed = true;
  }
  job->suspended_at = job->last_active = ctld.second();
  ctld.advance(*job, suspend.resume ? JobCause::resume : JobCause::suspend);
  for (std::size_t place = 0; place < job->holding.allocation->hosts.size(); ++place) {
    (suspend.resume ? hold_cpus : release_cpus)(ctld, *job, place);
  }
  watch_time_limit(ctld, *job);
  send_to_nodes(ctld, job->holding.allocation->hosts, msg::SuspendTasks{job->id, suspend.resume});
  queue_schedule(ctld);
  return Error::none;
}

Error update_job(Controller& ctld, const msg::UpdateJob& update) {
  Job* job = ctld.find_job(update.job);
  if (job == nullptr) return Error::invalid_job;
  if (job->is_finished()) return Error::already_done;
  if (update.partition) {
    const auto partition = find_partition(ctld, *update.partition);
    if (!partition) return Error::invalid_partition;
    if (job->state != JobState::pending) return Error::not_pending;
    ctld.queue.erase(ctld.queue_key(*job));
    job->partition = *partition;
    ctld.queue.insert(ctld.queue_key(*job));
  }
  if (update.hold) {
    job->held = *update.hold;
    job->reason = job->held ? "JobHeldAdmin" : "None";
    await_eligibility(ctld, *job);
  }
  if (update.requeue) job->may_requeue = *update.requeue && job->is_batch();
  job->time_limit = update.time_limit.value_or(job->time_limit);
  watch_time_limit(ctld, *job);
  ctld.changed(*job);
  queue_schedule(ctld);
  return Error::none;
}

Error update_partition(Controller& ctld, const msg::UpdatePartition& update) {
  const auto found = find_partition(ctld, update.partition);
  if (!found) return Error::invalid_partition;
  PartitionConfig& partition = ctld.records->partitions[*found];
  partition.state = update.state.value_or(partition.state);
  partition.min_nodes = update.min_nodes.value_or(partition.min_nodes);
  partition.max_nodes = update.max_nodes.value_or(partition.max_nodes);
  partition.max_time = update.max_time.value_or(partition.max_time);
  ctld.partitions_changed();
  queue_schedule(ctld);
  return Error::none;
}

void reconfigure(Controller& ctld) {
  ctld.records->partitions = ctld.config.partitions;
  ctld.partitions_changed();
  notify_all_nodes(ctld, msg::Reconfigure{}, {});
  queue_schedule(ctld);
}

}  // namespace launchsim::slurm
