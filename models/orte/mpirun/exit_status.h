// mpirun's exit code: the first non-zero value that it handles, of which the shell sees the low byte.
#pragma once

#include <string>

#include "models/core/signal.h"

namespace launchsim::orte {

class ExitStatus {
 public:
  // A code of 0 changes nothing, but its reason explains a status that stays 0.
  void offer(int code, std::string reason);

  WaitStatus status() const { return WaitStatus::exited(code_); }
  std::string rule() const;

 private:
  int code_ = 0;
  std::string reason_;
};

}  // namespace launchsim::orte
