// Arguments that several subcommands take.
#pragma once

#include "sim/cli/subcommands.h"

namespace launchsim::cli {

// FILE, --seed and --set. It does not read the file.
void add_scenario_arguments(CLI::App& command, ScenarioSource& source);
// --exact, --rank-actors and --allow-exec.
void add_run_arguments(CLI::App& command, RunOptions& options, ScenarioSource& source);
void add_jobs_argument(CLI::App& command, unsigned& jobs);

// Throws InputError if writing `output` would destroy `input`.
void refuse_to_overwrite(const std::string& input, const std::string& output);

}  // namespace launchsim::cli
