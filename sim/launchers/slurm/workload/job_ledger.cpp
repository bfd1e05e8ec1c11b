#include "sim/launchers/slurm/workload/job_ledger.h"

#include <algorithm>

#include "models/core/text.h"

namespace launchsim::slurm {

void JobLedger::observe(const Event& event) {
  if (event.process == nullptr) return;
  if (event.process->role == Role::daemon) count_controller(event);
  if (const auto* transition = std::get_if<fact::Transition>(&event.fact)) {
    on_transition(*transition, event.time);
  } else {
    on_process(event);
  }
}

void JobLedger::count_controller(const Event& event) {
  const ProcessInfo& process = *event.process;
  if (std::holds_alternative<fact::Started>(event.fact) && process.name == "slurmctld")
    controllers_.emplace_back(process.id, 0s);
  for (auto& [id, counted] : controllers_) {
    if (id != process.id) continue;
    figures_.controller_cpu += process.cpu_time - std::exchange(counted, process.cpu_time);
    figures_.controller_messages += std::holds_alternative<fact::Received>(event.fact) ? 1 : 0;
  }
}

void JobLedger::on_transition(const fact::Transition& transition, Time now) {
  const bool cleaned = transition.to == "CLEAN" && transition.lifecycle == "slurm.cleanup";
  if (!cleaned && transition.lifecycle != "slurm.job") return;
  const JobId id = parse_integer<JobId>(transition.subject).value_or(0);
  const auto job = directory_.latest->jobs.find(id);
  if (job == directory_.latest->jobs.end()) return;
  if (transition.cause == "start") return begin_attempt(job->second, now);
  const auto found = entries_.find(id);
  if (found == entries_.end() || transition.cause == "suspend" || transition.cause == "resume") return;
  Entry& entry = found->second;
  if (entry.stage == Entry::Stage::running && !cleaned) {
    if (entry.broken) figures_.detections.push_back(now - *entry.broken);
    figures_.false_failures += !entry.broken && job->second.reason == "NodeDown" ? 1 : 0;
    return end_attempt(id, entry, now, transition.cause == "succeed" && !entry.broken);
  }
  if (entry.stage == Entry::Stage::cleaning && !cleaned) return;
  end_stage(id, entry, now);
  entry.stage = Entry::Stage::requeued;
  if (!cleaned || job->second.state != JobState::pending) entries_.erase(found);
}

void JobLedger::on_process(const Event& event) {
  const ProcessInfo& process = *event.process;
  const auto* task = std::get_if<fact::TaskLaunched>(&event.fact);
  const auto* exited = std::get_if<fact::Exited>(&event.fact);
  const auto* saved = std::get_if<fact::Checkpointed>(&event.fact);
  const auto* reached = std::get_if<fact::PhaseReached>(&event.fact);
  if (std::holds_alternative<fact::Started>(event.fact)) {
    if (const auto parent = attempt_of_.find(process.parent); parent != attempt_of_.end())
      attempt_of_.emplace(process.id, parent->second);
  }
  if (task == nullptr && exited == nullptr && saved == nullptr && reached == nullptr) return;
  if (const auto entry = task != nullptr ? entries_.find(task->job) : entries_.end(); entry != entries_.end()) {
    attempt_of_.try_emplace(process.id, task->job, entry->second.since);
  }
  const auto known = attempt_of_.find(process.id);
  if (known == attempt_of_.end()) return;
  const auto [id, began] = known->second;
  if (exited != nullptr) attempt_of_.erase(known);
  const auto found = entries_.find(id);
  if (found == entries_.end() || found->second.stage != Entry::Stage::running || found->second.since != began) return;

  Entry& entry = found->second;
  if (exited != nullptr) {
    if (exited->lost_with_host && !entry.broken) entry.broken = event.time;
  } else if (saved != nullptr) {
    entry.saved += saved->work;
    entry.saving += saved->took;
  } else if (task != nullptr && task->step != 0 && task->step != StepId::batch) {
    entry.launching = false;
  } else if (entry.launching && (task != nullptr || reached->phase == Phase::run)) {
    entry.launched = std::max(entry.launched.value_or(0s), event.time);
  }
}

void JobLedger::begin_attempt(const Job& job, Time now) {
  const auto earlier = entries_.find(job.id);
  if (earlier != entries_.end()) end_stage(job.id, earlier->second, now);
  if (job.restarts == 0) figures_.waits.push_back(now - job.submitted);
  Entry entry{.since = now, .typed = job.command != CommandId::none, .restarted = job.restarts != 0};
  const Allocation& allocation = *job.holding.allocation;
  for (std::size_t place = 0; place < allocation.hosts.size(); ++place) {
    const NodeConfig& node = site_.config.nodes[site_.config.node_on(allocation.hosts[place])];
    entry.nodes += static_cast<double>(allocation.cpus[place]) / node.cpus;
  }
  entries_[job.id] = entry;
}

void JobLedger::end_attempt(JobId id, Entry& entry, Time now, bool work_stands) {
  const Time stopped = std::clamp(entry.broken.value_or(now), entry.since, std::max(now, entry.since));
  const Time launched = std::clamp(entry.launched.value_or(stopped), entry.since, stopped);
  const Duration unsaved = std::max<Duration>(stopped - launched - entry.saved - entry.saving, 0s);
  if (entry.launched) figures_.launches.push_back(launched - entry.since);
  book(id, entry, entry.restarted ? TimeUse::relaunch : TimeUse::launch, launched - entry.since);
  book(id, entry, TimeUse::useful, stopped - launched - entry.saving - (work_stands ? 0s : unsaved));
  book(id, entry, TimeUse::checkpoints, entry.saving);
  book(id, entry, TimeUse::lost_work, work_stands ? 0s : unsaved);
  book(id, entry, TimeUse::detection, now - stopped);
  figures_.allocated_node_seconds += entry.nodes * to_seconds(now - entry.since);
  entry.stage = Entry::Stage::cleaning;
  entry.since = now;
}

void JobLedger::end_stage(JobId id, Entry& entry, Time now) {
  if (entry.stage == Entry::Stage::running) return end_attempt(id, entry, now, !entry.broken);
  const Duration spent = now - std::exchange(entry.since, now);
  if (entry.stage == Entry::Stage::cleaning) return book(id, entry, TimeUse::clean_up, spent);
  const Duration delay = std::min<Duration>(spent, site_.config.credential_life + 1s);
  book(id, entry, TimeUse::requeue_delay, delay);
  book(id, entry, TimeUse::requeue_wait, spent - delay);
}

void JobLedger::book(JobId id, const Entry& entry, TimeUse use, Duration time) {
  figures_.node_seconds[index_of(use)] += entry.nodes * to_seconds(time);
  if (entry.typed) figures_.seconds_of_commands[id][index_of(use)] += to_seconds(time);
}

const StreamFigures& JobLedger::close(Time end) {
  for (auto& [id, entry] : std::exchange(entries_, {})) end_stage(id, entry, std::max(end, entry.since));
  return figures_;
}

}  // namespace launchsim::slurm
