// No task is launched twice in one attempt of a job, unless two controllers have each started the job.
#include <array>
#include <map>
#include <set>

#include <fmt/core.h>

#include "models/core/errors.h"
#include "sim/checks/invariants.h"

namespace launchsim {
namespace {

class TasksLaunchedOnce final : public Observer {
 public:
  void observe(const Event& event) override {
    // A controller that has forgotten a job or step uses its number again.
    if (std::holds_alternative<fact::RecordsReloaded>(event.fact)) steps_.clear();
    if (const auto* change = std::get_if<fact::Transition>(&event.fact);
        change != nullptr && change->cause == "start" && change->lifecycle == "slurm.job") {
      starters_[std::string(change->subject)].insert(recorder_of(event));
    }
    const auto* task = std::get_if<fact::TaskLaunched>(&event.fact);
    if (task == nullptr) return;
    std::vector<bool>& launched = steps_[{task->job, task->attempt, task->step}];
    if (launched.size() <= task->rank) launched.resize(2 * std::size_t{task->rank} + 1);
    if (launched[task->rank] && starters_[std::to_string(task->job)].size() < 2) {
      throw Defect(fmt::format("task {} of step {}.{} was launched twice", task->rank, task->job, task->step));
    }
    launched[task->rank] = true;
  }

 private:
  std::map<std::array<std::uint32_t, 3>, std::vector<bool>> steps_;
  std::map<std::string, std::set<ProcessId>> starters_;  // by job
};

}  // namespace

std::unique_ptr<Observer> check_tasks_launched_once() { return std::make_unique<TasksLaunchedOnce>(); }

}  // namespace launchsim
