// mpirun's record of one job and its ranks.
#pragma once

#include <optional>
#include <vector>

#include "models/orte/messages.h"
#include "models/orte/request.h"

namespace launchsim::orte {

struct Proc {
  std::uint32_t node = 0;
  std::uint32_t restarts = 0;
  ProcState state = ProcState::undef;
  // Whether it has been counted as such.
  bool forked = false;
  bool registered = false;
  bool ended = false;
  // Two facts, in either order, that make it TERMINATED.
  bool iof_complete = false;
  bool waitpid_fired = false;
};

struct Job {
  struct Spawner {
    Vpid daemon;
    std::uint64_t room;
    pmix::Proc proc;
  };

  JobId id = 0;
  JobState state = JobState::undef;
  std::vector<AppContext> apps;
  MappingPolicy policy;
  std::optional<Spawner> spawner;  // until it has been answered
  bool for_debugger = false;       // its ranks take no slots

  std::vector<AppState> app_states;
  std::vector<Rank> app_ends;
  std::vector<Proc> procs;
  std::vector<Rank> migrating;
  LaunchPtr launch;  // the first
  TimerId startup_timer = TimerId::none;

  Rank forked = 0;
  Rank registered = 0;
  Rank ended = 0;
  bool aborted = false;
  bool killed_on_command = false;
  bool finished = false;

  bool under_way() const { return launch != nullptr && !finished; }
};

}  // namespace launchsim::orte
