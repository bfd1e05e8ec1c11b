#include "sim/study/sweep.h"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "sim/cli/arguments.h"
#include "sim/cli/campaign.h"
#include "sim/cli/examples.h"
#include "sim/formats/files.h"
#include "sim/page/study_pages.h"
#include "sim/study/summary.h"

namespace launchsim::cli {
namespace {

struct SweepArguments {
  study::SweepRequest request;
  CampaignArguments campaign;
  SweepOutputs outputs;
};

Status sweep(SweepArguments& arguments) {
  ScenarioSource& source = arguments.request.source;
  refuse_to_clash(source.file, arguments.outputs.all());
  for (const std::string& output : arguments.outputs.all()) {
    if (!output.empty()) require_writable(output);
  }
  source.text = read_file_or_example(source.file);
  return conduct(study::plan_sweep(arguments.request), arguments.campaign, arguments.outputs.csv,
                 [&](const study::Records& rows) { return finish_sweep(rows, arguments.outputs); });
}

}  // namespace

void add_summary_arguments(CLI::App& command, SweepOutputs& outputs) {
  command.add_option("--summary", outputs.summary, "Writes each column's mean and confidence interval there, as CSV")
      ->type_name("FILE");
  add_report_argument(command, outputs.report);
}

Status finish_sweep(const study::Records& rows, const SweepOutputs& outputs) {
  const Status status = study::status_of_sweep(rows);
  OutputFile csv(outputs.csv);
  csv.write(rows.title.preamble + '\n');
  for (const std::string& line : rows.lines) csv.write(line + '\n');
  csv.commit();
  const study::SweepSummary summary(rows);
  if (!outputs.summary.empty()) write_file(outputs.summary, summary.csv());
  if (!outputs.report.empty()) {
    write_file(outputs.report, page::sweep_page(summary.csv(), rows.lines.size(), status == Status::passed));
  }
  fmt::print(outputs.csv == "/dev/stdout" ? stderr : stdout, "{}", summary.table());
  if (status != Status::passed) fmt::print(stderr, "not every run passed; see the columns `passed` and `error`\n");
  return status;
}

Action declare_sweep(CLI::App& command) {
  const auto arguments = std::make_shared<SweepArguments>();
  study::SweepRequest& request = arguments->request;
  command.description("Runs every combination of some params, and writes a row for each run");
  command.footer("Example:\n  launchsim sweep node_dies --vary timeout=30,100,300 --csv runs.csv --report runs.html");
  add_scenario_arguments(command, request.source);
  command.add_option("--vary", request.varied, "A param and its values")
      ->type_name("NAME=A,B,...")
      ->allow_extra_args(false);
  command.add_option("--seeds", request.seeds, "Runs of each combination, with consecutive seeds")
      ->check(CLI::Range(std::size_t{1}, study::max_runs))
      ->type_name("N");
  command.add_option("--csv", arguments->outputs.csv, "Writes the rows there")->required()->type_name("FILE");
  add_summary_arguments(command, arguments->outputs);
  command.add_option("--column", request.columns, "Adds a value of the result, less another after ` since `")
      ->type_name("NAME=POINTER")
      ->allow_extra_args(false);
  add_campaign_arguments(command, arguments->campaign);
  add_run_arguments(command, request.options, request.source);
  return [arguments] { return sweep(*arguments); };
}

}  // namespace launchsim::cli
