// How srun makes one status of its tasks' statuses (launch_slurm.c).
#pragma once

#include <string>

#include "models/slurm/protocol/error.h"

namespace launchsim::slurm {

class SrunStatus {
 public:
  // Out of memory beats any signal, any signal beats any exit code, and otherwise the highest number wins.
  void add_task(WaitStatus status);
  // The error number replaces what there was, and is from then on read as a wait status.
  void fail_launch(Error error);
  void lose_tasks() { tasks_lost_ = true; }

  WaitStatus status() const { return status_; }
  int exit_code() const { return status_ == out_of_memory_status ? 1 : status_.shell_code(); }
  // Why the exit code is what it is.
  std::string rule() const;

 private:
  WaitStatus status_;
  Error launch_error_ = Error::none;
  bool tasks_lost_ = false;
};

}  // namespace launchsim::slurm
