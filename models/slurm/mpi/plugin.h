// The seam between Slurm's step processes and the plugin that `srun --mpi` chooses.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "models/core/context.h"
#include "models/core/executable.h"
#include "models/pmi/wire/spawn.h"

namespace launchsim::slurm {

class MpiHost;
class SrunMpi;
using SrunMpiFactory = std::function<std::unique_ptr<SrunMpi>(MpiHost&)>;

// What slurmstepd and srun both lend to their half of a plugin.
class MpiHost {
 public:
  // The hosts that could not be reached, or that have no slurmstepd for the step.
  using Undelivered = std::function<void(std::vector<HostId>)>;

  virtual ~MpiHost() = default;
  virtual Context& context() = 0;
  // One REQUEST_FORWARD_DATA over the forwarding tree, which each slurmd hands to the step's slurmstepd. No retries.
  virtual void forward_data(std::vector<HostId> to, Message data, Undelivered done) = 0;
  // Has the controller SIGKILL the whole step.
  virtual void kill_step() = 0;
  // A line on srun's standard error.
  virtual void print_error(std::string line) = 0;
  // Only in srun: forks another srun that runs `commands` as a new step of the same job. None if it cannot.
  virtual ProcessId start_srun(const std::vector<pmi::SpawnCommand>& /*commands*/, const SrunMpiFactory& /*plugin*/) {
    return ProcessId::none;
  }
};

// For the half in slurmstepd.
void print_plugin_error(MpiHost& host, std::string_view plugin, std::string_view text);

// The half in each slurmstepd.
class StepdMpi {
 public:
  virtual ~StepdMpi() = default;
  // The tasks are forked once `ready` is called.
  virtual void before_tasks(const Callback& ready) { ready(); }
  // `local` is the task's position in Layout::ranks_on. Tasks start in that order.
  virtual void task_started(std::uint32_t local, ProcessId process) = 0;
  virtual void task_exited(std::uint32_t local, WaitStatus status) = 0;
  virtual void on_bytes(std::uint32_t /*local*/, std::string_view /*bytes*/) {}
  virtual void on_told(std::uint32_t /*local*/, const Message& /*message*/) {}
  virtual void on_forwarded(const Message& data) = 0;
  virtual std::vector<Wait> waits() const = 0;
};

// What the two halves know of the step.
struct MpiStep {
  std::uint32_t job = 0;
  std::uint32_t step = 0;
  std::shared_ptr<const TaskGroup> tasks;
  std::uint32_t tree_width = 0;  // TreeWidth
  Duration max_wait{};           // --wait
  bool cyclic = false;           // the distribution over nodes
};

// Travels in REQUEST_LAUNCH_TASKS, and makes the half for one node.
using StepdMpiFactory = std::function<std::unique_ptr<StepdMpi>(MpiHost&, std::uint32_t node)>;

// The half in srun.
class SrunMpi {
 public:
  virtual ~SrunMpi() = default;
  // Just before the launch. May fill in `tasks` (pmi, job_id, spawned, environment), which `step.tasks` points to.
  virtual StepdMpiFactory prepare(const MpiStep& step, TaskGroup& tasks) = 0;
  virtual void tasks_started() {}
  virtual void on_child_exit(ProcessId /*child*/, WaitStatus /*status*/) {}
  // All tasks have ended. srun goes on once `done` is called.
  virtual void finish(const Callback& done) { done(); }
  // Replaces srun's own exit code.
  virtual std::optional<int> exit_code() const { return std::nullopt; }
  virtual std::vector<Wait> waits() const { return {}; }
};

}  // namespace launchsim::slurm
