#pragma once

#include "sim/run/run.h"

namespace launchsim {

// The result that `launchsim run --json` prints. The run takes place in a child process, so this can be called any
// number of times, and what `options.observers` learn stays there. Throws InputError or Defect.
Json simulate(const ScenarioSource& source, const RunOptions& options = {});

}  // namespace launchsim
