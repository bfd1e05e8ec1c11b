#include "models/orte/daemon/local_ranks.h"

#include <algorithm>

namespace launchsim::orte {
namespace {

struct ExecFailure {
  ProcState state;
  int code;  // ORTE's error number, whose low byte the shell sees
};

ExecFailure exec_failure(Mishap::Kind kind) {
  if (kind == Mishap::Kind::bad_directory) return {ProcState::failed_to_launch, -121};
  if (kind == Mishap::Kind::not_in_path) return {ProcState::failed_to_launch, -122};
  if (kind == Mishap::Kind::bad_format) return {ProcState::failed_to_start, -125};
  return {ProcState::failed_to_launch, -124};
}

}  // namespace

LocalJob& LocalRanks::add(const LaunchPtr& launch, std::uint32_t node) {
  LocalJob& job = jobs_.emplace_back(LocalJob{.launch = launch});
  const auto here = launch->space->layout().ranks_on(node);
  if (launch->relocated.empty()) job.ranks.reserve(here.size());
  for (const Rank rank : here) {
    const auto moved = std::ranges::lower_bound(launch->relocated, rank, {}, &Launch::Relocated::rank);
    if (launch->relocated.empty()) {
      job.ranks.push_back({.rank = rank});
    } else if (moved != launch->relocated.end() && moved->rank == rank) {
      job.ranks.push_back({.rank = rank, .restarts = moved->restarts});
    }
  }
  server_.register_group(launch->space, node);
  return job;
}

ProcState LocalRanks::fork(Child child) {
  const Launch& launch = *child.job->launch;
  LocalRank& rank = *child.rank;
  const Executable& program = launch.program_of(rank.rank);
  if (const auto mishap = os_.attempt(Operation::exec, os_.host(), program.name())) {
    const ExecFailure failure = exec_failure(mishap->kind);
    rank.exit_code = failure.code;
    return failure.state;
  }

  std::shared_ptr<const TaskGroup> group = launch.group;
  if (rank.restarts > 0) {
    auto again = std::make_shared<TaskGroup>(*group);
    again->attempt += rank.restarts;
    group = std::move(again);
  }
  os_.busy(vm_.costs().fork);
  rank.process = os_.spawn({.name = program.name(), .role = program.role(), .rank = rank.rank, .command = vm_.command},
                           [&](Context& os) { return program.instantiate(os, group, rank.rank); });
  rank.alive = true;
  forked_.push_back({rank.process, child});
  server_.register_client({launch.space, rank.rank}, rank.process);
  return ProcState::running;
}

// 4.1.4, orte_odls_base_default_wait_local_proc.
ProcState LocalRanks::classify(Child child, WaitStatus status) const {
  LocalRank& rank = *child.rank;
  rank.exit_code = status.shell_code();
  if (rank.over_bound) return ProcState::sensor_bound_exceeded;
  if (status.signalled()) return ProcState::aborted_by_sig;

  const Parameters& parameters = vm_.parameters();
  const bool sync_required = !parameters.allowed_exit_without_sync && child.job->registered > 0;
  if (rank.exit_code == 0) return sync_required && !rank.finalized ? ProcState::term_wo_sync : ProcState::waitpid_fired;
  const bool fatal = parameters.abort_on_non_zero_status || (sync_required && !rank.registered);
  return fatal ? ProcState::term_non_zero : ProcState::waitpid_fired;
}

void LocalRanks::signal(Signal signal) {
  for (const ProcessId process : running()) os_.signal(process, signal);
}

Child LocalRanks::find(ProcessId process) const {
  const auto found = std::ranges::lower_bound(forked_, process, {}, &Forked::process);
  const bool current = found != forked_.end() && found->child.rank->process == process;
  return current ? found->child : Child{};
}

Child LocalRanks::find(const pmix::Proc& proc) {
  for (LocalJob& job : jobs_) {
    if (job.launch->space != proc.group) continue;
    const auto found = std::ranges::lower_bound(job.ranks, proc.rank, {}, &LocalRank::rank);
    if (found != job.ranks.end() && found->rank == proc.rank) return {&job, &*found};
  }
  return {};
}

std::vector<Child> LocalRanks::flagged_alive() {
  std::vector<Child> children;
  for (LocalJob& job : jobs_) {
    for (LocalRank& rank : job.ranks) {
      if (rank.alive) children.push_back({&job, &rank});
    }
  }
  return children;
}

std::vector<ProcessId> LocalRanks::running() const {
  std::vector<ProcessId> processes;
  for (const Forked& forked : forked_) {
    if (os_.alive(forked.process)) processes.push_back(forked.process);
  }
  return processes;
}

}  // namespace launchsim::orte
