// Arguments that several subcommands take.
#pragma once

#include "sim/cli/subcommands.h"

namespace launchsim::cli {

// --seed and --set.
void add_setting_arguments(CLI::App& command, ScenarioSource& source);
// FILE, --seed and --set. It does not read the file.
void add_scenario_arguments(CLI::App& command, ScenarioSource& source);
// --exact, --rank-actors, --max-events and --allow-exec.
void add_run_arguments(CLI::App& command, RunOptions& options, ScenarioSource& source);
void add_jobs_argument(CLI::App& command, unsigned& jobs);
void add_report_argument(CLI::App& command, std::string& path);
// A decimal number from 1 to `most`.
void add_count_option(CLI::App& command, const std::string& name, unsigned& count, unsigned most,
                      const std::string& help);

// Throws InputError if writing `output` would destroy `input`.
void refuse_to_overwrite(const std::string& input, const std::string& output);
// The same for each of `outputs` that is not empty, and also if two of them are one file.
void refuse_to_clash(const std::string& input, const std::vector<std::string>& outputs);

}  // namespace launchsim::cli
