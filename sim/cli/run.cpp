#include <CLI/CLI.hpp>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "sim/cli/arguments.h"
#include "sim/cli/progress.h"
#include "sim/report/account.h"
#include "sim/report/json_text.h"
#include "sim/report/trace.h"

namespace launchsim::cli {
namespace {

struct RunArguments {
  ScenarioSource source;
  RunOptions options;
  std::string trace;
  bool json = false;
};

Json run_with_progress(Scenario& scenario, RunOptions options) {
  RunProgress progress;
  options.observers.push_back(&progress);
  return run_scenario(scenario, options);
}

Json run_with_trace(Scenario& scenario, RunOptions options, const std::string& path) {
  OutputFile file(path);
  TraceWriter writer(scenario, file);
  options.observers.push_back(&writer);
  try {
    Json result = run_with_progress(scenario, options);
    file.commit();
    return result;
  } catch (const Defect&) {
    file.commit();  // it shows what led to the defect
    throw;
  }
}

Status run_one(RunArguments& arguments) {
  refuse_to_overwrite(arguments.source.file, arguments.trace);
  arguments.source.text = read_text_file(arguments.source.file);
  Scenario scenario(arguments.source);
  const Json result = arguments.trace.empty() ? run_with_progress(scenario, arguments.options)
                                              : run_with_trace(scenario, arguments.options, arguments.trace);
  fmt::print("{}", arguments.json ? json_text(result, 2) + '\n' : account_of(result));
  return status_of(result);
}

}  // namespace

Action declare_run(CLI::App& command) {
  const auto arguments = std::make_shared<RunArguments>();
  command.description("Runs one scenario, and says what happened and why");
  add_scenario_arguments(command, arguments->source);
  command.add_flag("--json", arguments->json, "Prints the whole result as JSON");
  command.add_option("--trace", arguments->trace, "Writes every event there, as JSON Lines")->type_name("FILE");
  command.add_flag("--critical-path", arguments->options.critical_path,
                   "Adds each command's critical path to the result");
  add_run_arguments(command, arguments->options, arguments->source);
  return [arguments] { return run_one(*arguments); };
}

}  // namespace launchsim::cli
