// What one mpirun knew, kept for the result and for the checkpoint tools after the process has gone.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/core/layout.h"
#include "models/orte/states.h"

namespace launchsim::orte {

struct Account {
  struct Error {
    ProcState state;
    Time at;
    std::uint32_t job;  // 0 for a daemon
    Rank rank;
    std::string host;
    int exit_code;
  };

  std::vector<JobState> job_states;  // of its own job: activated or stored, in order
  std::optional<Error> first_error;
  std::shared_ptr<const Layout> relocated_layout;
  std::uint32_t restarts = 0;
  std::uint32_t relocations = 0;
  std::uint32_t checkpoints = 0;
  std::optional<Address> checkpoint_service;
};

}  // namespace launchsim::orte
