// What earlier releases did about failures. All of it is read from their source, and none was recorded.
#include <algorithm>

#include <fmt/core.h>

#include "models/core/quantity.h"
#include "models/orte/mpirun/mpirun.h"
#include "models/orte/mpirun/resilient_mapper.h"

namespace launchsim::orte {

// 1.8.8's sensor/heartbeat checks every third sample; 1.6's plm_base_heartbeat.c checks every second beat.
void Mpirun::watch_heartbeats() {
  const std::chrono::seconds period(parameters().sample_rate > 0 ? 3 * parameters().sample_rate
                                                                 : 2 * parameters().heartbeat_rate);
  if (period == 0s) return;
  for (DaemonRecord& daemon : daemons_) daemon.last_beat = os().now();
  loop_.every(period, "check heartbeats", [this, period] {
    for (Vpid daemon = 1; daemon < daemons_.size() && !terminating_; ++daemon) {
      const DaemonRecord& record = daemons_[daemon];
      const Duration silence = os().now() - record.last_beat;
      if (record.state == ProcState::running && !record.lost && silence >= period) on_heartbeat_failed(daemon, silence);
    }
  });
}

void Mpirun::on_heartbeat_failed(Vpid daemon, Duration silence) {
  if (const auto host = vm_->daemons[daemon].host) os().attribute_to(*host);
  enter_daemon(daemon, ProcState::heartbeat_failed);
  remember_error(0, daemon, vm_->daemons[daemon].node, ProcState::heartbeat_failed, 0);
  const std::string why =
      fmt::format("the daemon on {} sent no heartbeat for {}", vm_->node_name(daemon), format_duration(silence));
  if (survive_loss_of(daemon, why)) return;
  router_.drop_route(daemon);
  // The sensor's handler passes on the daemon's exit code, which nothing has set.
  abort_daemons(JobState::heartbeat_failed, parameters().sample_rate > 0 ? 0 : 1, why);
}

void Mpirun::on_rank_restarted(JobId id, const ProcRecord& record) {
  Job& job = job_with(id);
  Proc& proc = job.procs[record.rank];
  if (proc.state >= ProcState::terminated) return;
  remember_error(id, record.rank, proc.node, record.state, record.exit_code);
  if (account_->restarts++ == 0) os().note(describe(job, record) + ", and its daemon has restarted it in place");
  ++proc.restarts;
  for (const ProcState state : {record.state, ProcState::restart, ProcState::init}) enter_proc(job, record.rank, state);
  track(job, record.rank, ProcState::running);
}

// The tree is never repaired, so the daemon's subtree is given up with it.
bool Mpirun::survive_loss_of(Vpid daemon, const std::string& why) {
  if (!parameters().restarts() || terminating_ || !daemons_[daemon].reported || !jobs_.front().launch) return false;
  os().note(why + ", so mpirun marks its node DOWN and relocates its ranks");
  router_.drop_route(daemon);
  for (std::vector<Vpid> lost{daemon}; !lost.empty();) {
    const Vpid next = lost.back();
    lost.pop_back();
    daemons_[next].lost = true;
    pool_.on_daemon_lost(vm_->daemons[next].node);
    std::ranges::copy(vm_->tree.children(next), std::back_inserter(lost));
  }

  for (Job& job : jobs_) {
    for (Rank rank = 0; rank < job.procs.size() && !terminating_; ++rank) {
      Proc& proc = job.procs[rank];
      if (proc.state >= ProcState::terminated || proc.state == ProcState::restart ||
          !daemons_[pool_.daemon_of(proc.node)].lost)
        continue;
      if (proc.restarts >= parameters().max_restarts || job.for_debugger) {
        on_rank_error(job, {.rank = rank, .state = ProcState::aborted, .exit_code = 1});
        continue;
      }
      ++proc.restarts;
      enter_proc(job, rank, ProcState::aborted);
      enter_proc(job, rank, ProcState::restart);
      job.migrating.push_back(rank);
      ++migrating_ranks_;
    }
  }
  relocate();
  return true;
}

void Mpirun::relocate() {
  relocation_due_ = false;
  if (migrating_ranks_ == 0 || terminating_) return;
  ResilientMapper mapper(pool_.open_for_mapping(), request().fault_groups, request().policy.oversubscribe);
  for (Job& job : jobs_) {
    std::vector<Rank> moved;
    std::size_t newly_waiting = 0;
    std::erase_if(job.migrating, [&](Rank rank) {
      Proc& proc = job.procs[rank];
      const auto node = mapper.place(proc.node);
      if (node && proc.state == ProcState::migrating) enter_proc(job, rank, ProcState::restart);
      newly_waiting += !node && proc.state == ProcState::restart ? 1 : 0;
      if (proc.state == ProcState::restart) enter_proc(job, rank, node ? ProcState::init : ProcState::migrating);
      if (!node) return false;
      pool_.free_slot(std::exchange(proc.node, *node));
      pool_.take_slot(*node);
      moved.push_back(rank);
      return true;
    });
    if (newly_waiting > 0)
      os().note(fmt::format("no slot is free for {} of the ranks, which are MIGRATING", newly_waiting));
    if (moved.empty()) continue;
    std::ranges::sort(moved);
    migrating_ranks_ -= moved.size();
    account_->relocations += static_cast<std::uint32_t>(moved.size());
    xcast(order::AddLocalProcs{build_launch(job, moved)});
  }
}

void Mpirun::begin_checkpoint(bool terminate) {
  Job& job = jobs_.front();
  if (terminating_ || !job.under_way() || job.forked < job.procs.size()) return checkpoints_.answer(false);
  enter(job, JobState::ft_checkpoint);
  terminate_after_checkpoint_ = terminate;
  for (const Proc& proc : job.procs) writing_checkpoint_.insert(pool_.daemon_of(proc.node));
  std::erase_if(writing_checkpoint_, [this](Vpid daemon) { return daemons_[daemon].lost; });
  xcast(order::Checkpoint{!terminate});
}

void Mpirun::on_checkpoint_written(Vpid daemon) {
  if (writing_checkpoint_.erase(daemon) == 0 || !writing_checkpoint_.empty()) return;
  ++account_->checkpoints;
  checkpoints_.answer(true);
  Job& job = jobs_.front();
  os().note(terminate_after_checkpoint_ ? "the checkpoint is written, and mpirun kills the job"
                                        : "the checkpoint is written");
  if (!terminate_after_checkpoint_) {
    enter(job, JobState::ft_continue);
    return enter(job, JobState::running);
  }
  for (Job& each : jobs_) each.killed_on_command = true;
  status_.offer(0, "the job was killed on command after its checkpoint");
  xcast(order::KillLocalProcs{});
}

}  // namespace launchsim::orte
