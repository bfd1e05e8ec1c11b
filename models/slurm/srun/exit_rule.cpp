#include "models/slurm/srun/exit_rule.h"

#include <tuple>

#include <fmt/core.h>

namespace launchsim::slurm {

void SrunStatus::add_task(WaitStatus status) {
  const auto severity = [](WaitStatus s) {
    return std::tuple{s == out_of_memory_status, s.signal_number(), s.signalled() ? 0 : s.code()};
  };
  if (severity(status) > severity(status_)) status_ = status;
}

void SrunStatus::fail_launch(Error error) {
  launch_error_ = error;
  status_ = as_status(error);
}

std::string SrunStatus::rule() const {
  if (status_ == out_of_memory_status) return "a task ran out of memory, for which srun returns 1";
  if (launch_error_ != Error::none && status_ == as_status(launch_error_)) {
    return fmt::format("the launch failed with error {} ({}), which srun reads as a wait status: 128 + {}", status_.raw,
                       describe(launch_error_), status_.signal_number());
  }
  if (status_.signalled()) {
    return fmt::format("any signal beats any exit code, and the highest among the tasks was {}: 128 + {}",
                       signal_name(Signal{status_.signal_number()}), status_.signal_number());
  }
  if (tasks_lost_)
    return "srun returns the highest exit code that reached it; tasks that never reported count for nothing";
  return status_.code() == 0 ? "every task exited with 0" : "srun returns the highest exit code among the tasks";
}

}  // namespace launchsim::slurm
