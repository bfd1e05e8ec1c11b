// The library's entry: a Scenario in, its result out. docs/results.md describes the result.
#pragma once

#include <optional>
#include <vector>

#include "sim/network/simgrid_backend.h"
#include "sim/scenario/scenario.h"

namespace launchsim {

struct RunOptions {
  bool exact = false;                     // take no shortcuts, however large the cluster
  std::optional<RankActors> rank_actors;  // by default, decided by the size of the cluster
  bool critical_path = false;             // of each command, which costs memory for each event
  EventId max_events = 10'000'000'000;    // a longer run is bad input
  std::vector<Observer*> observers;       // they hear every event
  bool searching = false;  // one of very many runs: it takes shortcuts at any size, and clears up after itself
};

// Throws Defect if the simulator breaks one of its rules.
// SimGrid's engine is global, so an operating-system process can usually call this once; see children.h for more runs.
Json run_scenario(Scenario& scenario, const RunOptions& options = {});

// Whether this process could do a run, with the result that a fresh one would give.
bool can_run_scenario();

}  // namespace launchsim
