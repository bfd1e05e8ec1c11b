#include "models/slurm/stepd/task_table.h"

#include <algorithm>

namespace launchsim::slurm {

void TaskTable::add(ProcessId process) {
  tasks_.push_back({process});
  ++running_;
}

std::optional<std::uint32_t> TaskTable::find(ProcessId process) const {
  // Tasks that are forked together nearly always have consecutive ids.
  const std::size_t guess = tasks_.empty() ? 0 : index_of(process) - index_of(tasks_.front().process);
  if (guess < tasks_.size() && tasks_[guess].process == process) return static_cast<std::uint32_t>(guess);
  const auto found = std::ranges::lower_bound(tasks_, process, {}, &Task::process);
  if (found == tasks_.end() || found->process != process) return std::nullopt;
  return static_cast<std::uint32_t>(found - tasks_.begin());
}

std::vector<ProcessId> TaskTable::running() const {
  std::vector<ProcessId> processes;
  for (const Task& task : tasks_) {
    if (!task.exited) processes.push_back(task.process);
  }
  return processes;
}

void TaskTable::record_exit(std::uint32_t task, WaitStatus status) {
  tasks_[task].status = status;
  tasks_[task].exited = true;
  --running_;
  ++unreported_;
}

void TaskTable::mark_killed_by_command() {
  for (Task& task : tasks_) task.killed_by_command |= !task.exited;
}

std::vector<TaskTable::Exits> TaskTable::take_unreported() {
  std::vector<Exits> groups;
  for (std::uint32_t i = 0; i < tasks_.size(); ++i) {
    Task& task = tasks_[i];
    if (!task.exited || task.reported) continue;
    task.reported = true;
    auto group = std::ranges::find(groups, task.status, &Exits::status);
    if (group == groups.end()) group = groups.insert(group, {task.status});
    group->tasks.push_back(i);
  }
  unreported_ = 0;
  return groups;
}

WaitStatus TaskTable::step_status(WaitStatus below, bool last_code_wins) const {
  std::optional<WaitStatus> status;
  for (const Task& task : tasks_) {
    if (task.killed_by_command) continue;
    if (task.status.signalled()) return task.status;
    status = std::max(last_code_wins ? below : status.value_or(below), task.status);
  }
  return status.value_or(tasks_.empty() ? below : tasks_.front().status);
}

}  // namespace launchsim::slurm
