#include "models/slurm/ctld/take_charge.h"

#include "models/slurm/ctld/backfill.h"
#include "models/slurm/ctld/job_end.h"
#include "models/slurm/ctld/node_health.h"
#include "models/slurm/ctld/ping.h"
#include "models/slurm/ctld/scheduler.h"
#include "models/slurm/ctld/time_limits.h"
#include "models/slurm/ctld/usage.h"

namespace launchsim::slurm {
namespace {

constexpr Duration purge_period = 60s;  // PURGE_JOB_INTERVAL

// Unless the start is cold, this is the cluster just after every node has registered.
void create_records(Controller& ctld) {
  Records& records = *ctld.records;
  records.next_job = ctld.config.first_job_id;
  records.partitions = ctld.config.partitions;
  records.nodes.resize(ctld.config.nodes.size());
  for (NodeIndex index = 0; index < records.nodes.size(); ++index) {
    using Start = NodeConfig::Start;
    const Start start = ctld.config.nodes[index].start;
    Node& node = records.nodes[index];
    if (!ctld.site.cold_start) {
      node.reason = hardware_shortfall(ctld, index);
      node.invalid_registration = !node.reason.empty();
      node.state = node.invalid_registration ? NodeState::unknown : NodeState::idle;
      node.last_response = 0s;
      node.boot_time = whole_seconds(ctld.os.boot_time());
    }
    if (start == Start::drain || node.invalid_registration) node.drain = Flag::set;
    if (start == Start::down) node.state = NodeState::down;
    if (start == Start::future) node.state = NodeState::future;
  }
  ctld.directory.saved = records;
}

void restore_job(Controller& ctld, Job& job) {
  ++ctld.known_jobs;
  job.last_active = ctld.second();
  if (job.state == JobState::pending) ctld.queue.insert(ctld.queue_key(job));
  if (job.is_active()) ctld.active_jobs.insert(job.id);
  if (job.is_completing()) ctld.completing_jobs.insert(job.id);
  if (job.is_finished()) ctld.finished_jobs.push_back(job.id);
  await_eligibility(ctld, job);
  watch_time_limit(ctld, job);
  if (!job.is_active() && !job.is_completing()) return;
  for (const Step& step : job.steps) watch_step_limit(ctld, job, step);

  for (std::size_t place = 0; place < job.holding.allocation->hosts.size(); ++place) {
    if (job.is_completing() && !job.holding.completing.waits_for(place)) continue;
    enter_node(ctld, job, place);
    if (job.is_completing()) ++ctld.records->usage[node_at(ctld, job, place)].completing;
    if (job.state == JobState::running) hold_cpus(ctld, job, place);
  }
}

void load_records(Controller& ctld, bool as_backup) {
  Records& records = *ctld.records;
  records = ctld.directory.saved;
  records.usage.resize(records.nodes.size());
  if (!as_backup) records.partitions = ctld.config.partitions;
  ctld.os.record(fact::RecordsReloaded{});
  for (Node& node : records.nodes) {
    if (node.is_up()) node.state = NodeState::unknown;
    node.not_responding = Flag::clear;
    node.boot_time.reset();
  }
  for (auto& [id, job] : records.jobs) {
    if (!job.purged) restore_job(ctld, job);
  }
  for (const JobId id : std::set(ctld.completing_jobs)) repeat_termination(ctld, records.jobs.at(id));
  for (NodeIndex node = 0; node < records.nodes.size(); ++node) {
    if (records.nodes[node].state == NodeState::down) fail_jobs_on(ctld, node);
  }
}

void purge_jobs(Controller& ctld) {
  const Config& config = ctld.config;
  for (const JobId id : std::set(ctld.completing_jobs)) {
    Job& job = ctld.records->jobs.at(id);
    if (job.last_active > ctld.second() - config.kill_wait - 2 * config.message_timeout) continue;
    job.last_active = ctld.second();
    repeat_termination(ctld, job);
  }
  if (config.min_job_age == 0s) return;
  std::erase_if(ctld.finished_jobs, [&](JobId id) {
    Job& job = ctld.records->jobs.at(id);
    if (job.purged || !job.is_finished()) return true;
    if (job.is_completing() || job.ended > ctld.second() - config.min_job_age) return false;
    job.purged = true;
    job.holding.positions.reset();
    --ctld.known_jobs;
    ctld.changed(job);
    return true;
  });
}

}  // namespace

void take_charge(Controller& ctld, bool as_backup) {
  ctld.directory.latest = ctld.records;
  ctld.directory.writer = ctld.records.get();
  if (ctld.directory.saved.partitions.empty() && ctld.directory.saved.nodes.empty()) {
    create_records(ctld);
    ctld.records->usage.resize(ctld.records->nodes.size());
  } else {
    load_records(ctld, as_backup);
  }
  start_ping_rounds(ctld);
  watch_inactive_jobs(ctld);
  ctld.every(purge_period, "job purge", [&ctld] { purge_jobs(ctld); });
  ctld.every(ctld.config.sched_interval, "schedule", [&ctld] { schedule(ctld, true); });
  if (ctld.config.backfill) ctld.every(ctld.config.bf_interval, "backfill", [&ctld] { backfill(ctld); });
}

Duration housekeeping_patience(const Config& config, bool disturbed) {
  constexpr Duration margin = 5s;
  const Duration calm =
      std::max({purge_period, config.sched_interval, config.bf_interval}) + config.complete_wait + margin;
  if (!disturbed) return calm;
  return calm + config.kill_wait +
         std::max({longest_detection(config), longest_inactivity(config), 2 * config.slurmctld_timeout});
}

}  // namespace launchsim::slurm
