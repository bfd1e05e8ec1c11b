#include "models/orte/mpirun/exit_status.h"

#include <fmt/core.h>

namespace launchsim::orte {

void ExitStatus::offer(int code, std::string reason) {
  if (code_ != 0 || (code == 0 && !reason_.empty())) return;
  code_ = code;
  reason_ = std::move(reason);
}

std::string ExitStatus::rule() const {
  if (code_ == 0) return reason_.empty() ? "mpirun was told of no failure" : reason_ + ", which leaves the status at 0";
  const std::string rule = "the first non-zero status wins: " + reason_;
  return status().code() == code_ ? rule : fmt::format("{}; the shell sees the low byte of {}", rule, code_);
}

}  // namespace launchsim::orte
