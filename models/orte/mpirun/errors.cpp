// mpirun's error manager (4.1.4, errmgr/default_hnp). The first failure ends every job.
#include <fmt/core.h>

#include "models/orte/mpirun/mpirun.h"
#include "models/orte/quirks.h"

namespace launchsim::orte {
namespace {

constexpr int comm_failure = -51;  // ORTE_ERR_COMM_FAILURE

JobState job_state_for(ProcState error) {
  if (error == ProcState::term_non_zero) return JobState::non_zero_term;
  if (error == ProcState::aborted_by_sig) return JobState::aborted_by_sig;
  if (error == ProcState::term_wo_sync) return JobState::aborted_wo_sync;
  if (error == ProcState::called_abort) return JobState::called_abort;
  if (error == ProcState::sensor_bound_exceeded) return JobState::sensor_bound_exceeded;
  return error == ProcState::aborted ? JobState::aborted : JobState::failed_to_start;
}

std::string what_it_did(const ProcRecord& record) {
  const int code = record.exit_code;
  if (record.state == ProcState::aborted_by_sig) return "died of SIG" + signal_name(static_cast<Signal>(code - 128));
  if (record.state == ProcState::term_wo_sync) return "exited 0 without finalizing";
  if (record.state == ProcState::called_abort) return fmt::format("called abort with {}", code);
  if (record.state == ProcState::sensor_bound_exceeded) return "was killed for exceeding a sensor's bound";
  if (record.state == ProcState::aborted) return "was lost with its daemon";
  if (record.state == ProcState::failed_to_launch || record.state == ProcState::failed_to_start)
    return "could not be started";
  return fmt::format("exited {}", code);
}

}  // namespace

std::string Mpirun::describe(const Job& job, const ProcRecord& record) const {
  return fmt::format("{}rank {} on {} {}", job.id == 1 ? "" : "spawned ", record.rank,
                     request().nodes[job.procs[record.rank].node].name, what_it_did(record));
}

void Mpirun::remember_error(JobId job, Rank rank, std::uint32_t node, ProcState state, int exit_code) {
  if (!account_->first_error)
    account_->first_error = {state, os().now(), job, rank, request().nodes[node].name, exit_code};
}

void Mpirun::on_rank_error(Job& job, const ProcRecord& record) {
  const Rank rank = record.rank;
  const ProcState error = record.state;
  Proc& proc = job.procs[rank];
  if (proc.ended) return;
  if (proc.state < ProcState::terminated) enter_proc(job, rank, error);
  if (error == ProcState::killed_by_cmd) {
    if (job.killed_on_command) count_ended(job, rank);
    return;
  }
  const bool first = !account_->first_error;
  remember_error(job.id, rank, proc.node, error, record.exit_code);
  if (job.aborted) return;
  const std::string why = describe(job, record);
  const JobState stored = job_state_for(error);
  const int code = error == ProcState::term_wo_sync ? 1 : record.exit_code;

  if (parameters().restarts()) {
    if (proc.state != error || stored == JobState::called_abort || stored == JobState::failed_to_start) {
      return abort_job(job, stored, code, why);
    }
    enter_proc(job, rank, ProcState::cannot_restart);
    return abort_job(job, stored, code, why + " and has no restart left");
  }
  if (parameters().recovers() || request().continuous) {
    if (first) os().note(why + "; with recovery on, mpirun counts it as ended and restarts nothing");
    status_.offer(0, why + " with recovery on");
    if (pool_.daemon_of(proc.node) != hnp) proc.iof_complete = true;
    return track(job, rank, ProcState::waitpid_fired);
  }
  const bool tolerated = !parameters().abort_on_non_zero_status &&
                         (error == ProcState::term_non_zero || error == ProcState::aborted_by_sig);
  if (!tolerated) return abort_job(job, stored, code, why);
  if (first) os().note(why + "; mpirun was told not to abort");
  status_.offer(code, why);
  if (!vm_->has(quirk::failed_rank_never_ends)) count_ended(job, rank);
}

void Mpirun::abort_job(Job& job, JobState state, int code, const std::string& why) {
  job.aborted = true;
  enter(job, state);
  status_.offer(code, why);
  if (std::exchange(aborting_, true)) return;
  os().note(fmt::format("mpirun aborts ({}): {}", job_states().name_of(state), why));
  for (Job& other : jobs_) {
    if (parameters().follows_earlier_release() && !other.aborted && other.under_way())
      enter(other, JobState::abort_ordered);
  }
  terminate_daemons();
}

void Mpirun::abort_daemons(JobState state, int code, const std::string& why) {
  if (std::exchange(daemons_aborted_, true)) return;
  enter_daemons(state);
  status_.offer(code, why);
  if (std::exchange(aborting_, true)) return;
  os().note(fmt::format("mpirun halts its daemons ({}): {}", job_states().name_of(state), why));
  halting_ = true;
  terminate_daemons();
}

void Mpirun::force_exit(const std::string& why) {
  status_.offer(1, why);
  enter_daemons(JobState::forced_exit);
  if (!terminating_) os().note("mpirun halts its daemons: " + why);
  halting_ = true;
  terminate_daemons();
}

void Mpirun::on_peer_error(Vpid peer, ProcState error) {
  if (error == ProcState::comm_failed) return on_daemon_lost(peer);
  if (error == ProcState::failed_to_connect && terminating_) return;
  if (daemons_[peer].lost && parameters().restarts()) return;
  enter_daemon(peer, error);
  const std::string why =
      fmt::format("mpirun cannot reach the daemon on {} ({})", vm_->node_name(peer), proc_states().name_of(error));
  os().note(why + ", and quits without waiting for the others");
  if (!terminating_) {
    remember_error(0, peer, vm_->daemons[peer].node, error, 0);
    status_.offer(0, why);
  }
  leave(JobState::daemons_terminated);
}

void Mpirun::on_daemon_lost(Vpid daemon) {
  if (terminating_) {
    daemons_[daemon].lost = true;
    enter_daemon(daemon, ProcState::terminated);
    if (exit_ordered_) on_ordered_out(halting_);
    return;
  }
  if (daemons_[daemon].lost) return;
  enter_daemon(daemon, ProcState::comm_failed);
  remember_error(0, daemon, vm_->daemons[daemon].node, ProcState::comm_failed, comm_failure);
  const std::string why = fmt::format("the connection to the daemon on {} was lost", vm_->node_name(daemon));
  if (survive_loss_of(daemon, why)) return;
  daemons_[daemon].lost = true;
  if (!parameters().recovers() || parameters().restarts())
    return abort_daemons(JobState::comm_failed, comm_failure, why);
  if (std::exchange(daemons_aborted_, true)) return;
  enter_daemons(JobState::comm_failed);
  os().note(why + "; with recovery on, mpirun does nothing about it");
}

// The agent lives as long as its daemon, so a daemon that dies long after launch also "failed to start".
void Mpirun::on_agent_failed(Vpid daemon, WaitStatus status) {
  if (terminating_ && vm_->tree.parent(daemon) == hnp) return;
  if (daemons_[daemon].lost && parameters().restarts()) return;
  const std::string why = fmt::format("the launch agent for {} exited {}", vm_->node_name(daemon), status.shell_code());
  enter_daemon(daemon, ProcState::failed_to_start);
  remember_error(0, daemon, vm_->daemons[daemon].node, ProcState::failed_to_start, status.code());
  if (survive_loss_of(daemon, why)) return;
  status_.offer(status.code(), why);
  if (router_.children().contains(daemon) && !terminating_) {
    // It still counts as alive, so the halt finds no path to it.
    router_.drop_route(daemon);
    daemons_[daemon].reported = true;
  }
  abort_daemons(JobState::failed_to_start, status.code(), why);
}

void Mpirun::on_srun_exit(WaitStatus status) {
  if (status.raw != 0) {
    enter_daemons(JobState::aborted);
    return force_exit(fmt::format("the srun that runs the daemons exited {}", status.shell_code()));
  }
  if (sruns_.empty()) leave(JobState::daemons_terminated);
}

void Mpirun::on_startup_timeout(Job& job) {
  if (job.forked == job.procs.size() || job.finished) return;
  enter(job, JobState::failed_to_start);
  enter(job, JobState::forced_exit);
  force_exit("not every rank was running within orte_startup_timeout");
}

}  // namespace launchsim::orte
