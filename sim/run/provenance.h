// What a result needs in order to be run again.
#pragma once

#include <string_view>

#include "sim/run/run.h"

namespace launchsim {

std::string_view version();

// Adds /version, and /scenario: the source with the params, seed and costs that were in force.
void add_provenance(Json& result, const ScenarioSource& source, const Scenario& scenario);

// If `source` is such a result, makes it and `options` those of its run. Throws InputError.
void restore_from_result(ScenarioSource& source, RunOptions& options);

}  // namespace launchsim
