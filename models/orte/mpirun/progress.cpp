// mpirun counts ranks as they run, register and end (4.1.4, state_base_fns.c). It hears of another node's ranks in one
// batch for each of those.
#include "models/orte/mpirun/mpirun.h"

namespace launchsim::orte {

void Mpirun::on_rank_state(Child child, ProcState state) {
  Job& job = job_with(child.job->launch->job);
  LocalRank& rank = *child.rank;
  update(job, hnp, {.rank = rank.rank, .state = state, .exit_code = rank.exit_code});
  if (job.procs[rank.rank].ended) rank.alive = false;
}

void Mpirun::update(Job& job, Vpid origin, const ProcRecord& record) {
  // A daemon that was given up for lost may still speak of ranks that have moved.
  if (daemons_[origin].lost && parameters().restarts()) return;
  if (record.restarted) return on_rank_restarted(job.id, record);
  if (record.state > ProcState::error) return on_rank_error(job, record);
  if (record.exit_code != 0) status_.offer(0, describe(job, record) + ", and mpirun was told not to abort");
  if (record.state != ProcState::init) track(job, record.rank, record.state);
}

void Mpirun::enter_proc(Job& job, Rank rank, ProcState state) {
  proc_states().enter(os(), proc_name(job.id, rank), job.procs[rank].state, state);
}

void Mpirun::track(Job& job, Rank rank, ProcState state) {
  Proc& proc = job.procs[rank];
  if (proc.ended) return;
  if (proc.state < ProcState::terminated) enter_proc(job, rank, state);
  const auto completes = [&job](bool& counted, Rank& count) {
    return !std::exchange(counted, true) && ++count == job.procs.size();
  };
  if (state == ProcState::terminated) return count_ended(job, rank);
  if (state == ProcState::iof_complete || state == ProcState::waitpid_fired) {
    (state == ProcState::iof_complete ? proc.iof_complete : proc.waitpid_fired) = true;
    if (proc.iof_complete && proc.waitpid_fired) track(job, rank, ProcState::terminated);
    return;
  }
  if (completes(proc.forked, job.forked)) on_job_running(job);
  if (state == ProcState::registered && completes(proc.registered, job.registered)) on_job_registered(job);
}

// Only the releases that had sensors gave the arrival of the modex a state.
void Mpirun::on_fence_released() {
  if (parameters().sample_rate == 0) return;
  for (const LocalJob& local : ranks().jobs()) {
    Job& job = job_with(local.launch->job);
    for (const LocalRank& rank : local.ranks) {
      if (job.procs[rank.rank].state == ProcState::registered) enter_proc(job, rank.rank, ProcState::modex_ready);
    }
  }
}

void Mpirun::on_job_running(Job& job) {
  if (job.id == 1 && !terminating_) {
    // Ranks that wire up say later that they run.
    for (const Phase phase : {Phase::wire_up, Phase::run}) os().record(fact::PhaseReached{phase});
  }
  os().cancel(job.startup_timer);
  enter(job, JobState::running);
  enter_apps(job, AppState::running);
  answer_spawner(job);
}

void Mpirun::on_job_registered(Job& job) {
  enter(job, JobState::registered);
  enter(job, JobState::ready_for_debuggers);
  if (job.id != 1 || parameters().debugger_test_daemon.empty() || terminating_) return;
  Job& debugger = new_job({{request().find_program(parameters().debugger_test_daemon)}}, {});
  debugger.for_debugger = true;
  submit(debugger);
}

void Mpirun::count_ended(Job& job, Rank rank) {
  Proc& proc = job.procs[rank];
  if (std::exchange(proc.ended, true)) return;
  if (!job.for_debugger) pool_.free_slot(proc.node);
  if (++job.ended < job.procs.size()) {
    if (proc.state > ProcState::killed_by_cmd && !terminating_) xcast(order::NotifyDeath{});
    if (migrating_ranks_ > 0 && !std::exchange(relocation_due_, true)) loop_.run([this] { relocate(); });
    return;
  }

  os().cancel(job.startup_timer);
  enter_apps(job, AppState::completed);
  enter(job, job.killed_on_command ? JobState::killed_by_cmd : JobState::terminated);
  if (job.state == JobState::terminated) {
    for (const JobState state : {JobState::notify_completed, JobState::notified, JobState::terminated})
      enter(job, state);
    if (job.for_debugger) enter(job, JobState::debugger_detach);
  }
  finish(job);
  relocate();
}

void Mpirun::finish(Job& job) {
  job.finished = true;
  if (--unfinished_jobs_ == 0) terminate_daemons();
}

}  // namespace launchsim::orte
