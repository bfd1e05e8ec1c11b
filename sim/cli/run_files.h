// A run, with the files that were asked of it.
#pragma once

#include <string>

#include "sim/run/run.h"

namespace launchsim::cli {

// Empty if it is not wanted.
struct RunPaths {
  std::string trace;
  std::string trace_events;
  std::string report;
  std::string scenario;
};

// A file that cannot be written is refused before the run. Traces are kept after a defect, to show what led to it.
Json run_into_files(Scenario& scenario, const ScenarioSource& source, RunOptions options, const RunPaths& paths);

}  // namespace launchsim::cli
