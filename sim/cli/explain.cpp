#include <CLI/CLI.hpp>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "sim/cli/arguments.h"
#include "sim/cli/examples.h"
#include "sim/cli/huge_pages.h"
#include "sim/cli/progress.h"
#include "sim/formats/files.h"
#include "sim/report/account.h"
#include "sim/report/consequences.h"
#include "sim/report/json_text.h"
#include "sim/run/provenance.h"

namespace launchsim::cli {
namespace {

struct ExplainArguments {
  ScenarioSource source;
  RunOptions options;
  bool json = false;
};

Status explain(ExplainArguments& arguments) {
  arguments.source.text = read_file_or_example(arguments.source.file);
  restore_from_result(arguments.source, arguments.options);
  Scenario scenario(arguments.source);
  Consequences consequences(scenario);
  Json result;
  {
    RunProgress progress;
    arguments.options.observers = {&consequences, &progress};
    use_huge_pages_if_large(scenario);
    result = run_scenario(scenario, arguments.options);
  }
  consequences.write(result["explanation"]);
  fmt::print("{}", arguments.json ? json_text(result, 2) + '\n' : explanation_of(result));
  return status_of(result);
}

}  // namespace

Action declare_explain(CLI::App& command) {
  const auto arguments = std::make_shared<ExplainArguments>();
  command.description("Runs one scenario, and follows each fault to the exit code");
  add_scenario_arguments(command, arguments->source);
  command.add_flag("--json", arguments->json, "Prints the whole result as JSON, with /explanation");
  add_run_arguments(command, arguments->options, arguments->source);
  return [arguments] { return explain(*arguments); };
}

}  // namespace launchsim::cli
