// The tasks of one slurmstepd, and the status that it makes of theirs.
#pragma once

#include <optional>
#include <vector>

#include "models/core/ids.h"
#include "models/core/signal.h"

namespace launchsim::slurm {

class TaskTable {
 public:
  struct Exits {
    WaitStatus status;
    std::vector<std::uint32_t> tasks;
  };

  // In ascending order.
  void add(ProcessId process);
  std::optional<std::uint32_t> find(ProcessId process) const;
  std::vector<ProcessId> running() const;
  std::uint32_t running_count() const { return running_; }

  void record_exit(std::uint32_t task, WaitStatus status);
  // Tasks that are running now will be left out of the step's status.
  void mark_killed_by_command();

  bool has_unreported() const { return unreported_ > 0; }
  // Grouped by status.
  std::vector<Exits> take_unreported();

  // `below` is what other nodes have reported to this one. A signal among the tasks hides it, and so does a kill.
  WaitStatus step_status(WaitStatus below, bool last_code_wins) const;

 private:
  struct Task {
    ProcessId process;
    WaitStatus status;
    bool exited = false;
    bool reported = false;
    bool killed_by_command = false;
  };

  std::vector<Task> tasks_;
  std::uint32_t running_ = 0;
  std::uint32_t unreported_ = 0;
};

}  // namespace launchsim::slurm
