// The smallest launcher that has daemons, traffic and ranks, and that can be told to break the rules.
//
//   toyrun PROGRAM    a rank on each CPU of each node; exits with the highest code
//   toybreak RULE     a broken model: cpus, task, job, transition or crash
#pragma once

#include <string>

#include <nlohmann/json.hpp>

#include "sim/run/outcome.h"
#include "sim/run/run.h"

namespace launchsim::testing {

std::vector<std::unique_ptr<Launcher>> toy_launchers();

// Three nodes of two CPUs and the command `job`, `toyrun app`, with `members` merged in.
ScenarioSource toy_source(const std::string& members);

Outcome toy_outcome(const std::string& members, const RunOptions& options = {});
// Fails the test if the run gives no result.
Json toy_result(const std::string& members, const RunOptions& options = {});

}  // namespace launchsim::testing
