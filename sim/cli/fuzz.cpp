#include <algorithm>

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "sim/cli/arguments.h"
#include "sim/cli/campaign.h"
#include "sim/cli/examples.h"
#include "sim/cli/progress.h"
#include "sim/formats/files.h"
#include "sim/page/study_pages.h"
#include "sim/report/account.h"
#include "sim/report/json_text.h"
#include "sim/study/fuzz/search.h"

namespace launchsim::cli {
namespace {

struct FuzzArguments {
  study::fuzz::Request request;
  CampaignArguments campaign;
  FuzzOutputs outputs;
};

std::string account_of_campaign(const Json& result) {
  std::string text;
  for (const Json& failure : result["failures"]) {
    text += fmt::format("{}\n  {}\n  runs: {}; faults left: {}{}\n", failure["scenario"].get<std::string>(),
                        printable(failure["text"]), failure["runs"].get<std::size_t>(),
                        failure["faults"].get<std::size_t>(),
                        failure["confirmed"] == true ? "" : "; it did not fail the same way again");
  }
  text += result["failures"].empty() ? "Coverage\n" : "\nCoverage\n";
  for (const Json& lifecycle : result["coverage"]) {
    const std::vector<std::string> states = lifecycle["unreached_states"];
    text += fmt::format("  {}: {} of {} transitions{}{}\n", lifecycle["lifecycle"].get<std::string>(),
                        lifecycle["reached"].get<std::size_t>(), lifecycle["transitions"].get<std::size_t>(),
                        states.empty() ? "" : "; never in ", fmt::join(states, ", "));
  }
  return fmt::format("{}\n{} runs, {} faults fired, {} runs repeated to compare digests: {} distinct failures\n", text,
                     result["runs"].get<std::size_t>(), result["faults_fired"].get<std::size_t>(),
                     result["repeated"].get<std::size_t>(), result["failures"].size());
}

Status fuzz(FuzzArguments& arguments) {
  ScenarioSource& source = arguments.request.source;
  refuse_to_overwrite(source.file, arguments.outputs.report);
  source.text = read_file_or_example(source.file);
  const CampaignArguments& how = arguments.campaign;
  std::string journal = "campaign";
  if (!how.shard.empty() && how.slurm_shards == 0) {
    const study::Shard shard = study::parse_shard(how.shard);
    journal = fmt::format("{}-of-{}.shard", shard.number, shard.count);
  }
  const std::filesystem::path folder = arguments.outputs.folder;
  const study::Campaign campaign = study::fuzz::plan_search(arguments.request, {folder, how.jobs}, note_over_progress);
  // Only now, since the page may go into the folder that has just been made.
  if (!arguments.outputs.report.empty()) require_writable(arguments.outputs.report);
  return conduct(campaign, how, folder / journal,
                 [&](const study::Records& lines) { return finish_fuzz(lines, arguments.outputs, how.jobs); });
}

}  // namespace

Status finish_fuzz(const study::Records& lines, const FuzzOutputs& outputs, unsigned jobs) {
  Json result;
  ProgressLine progress;
  const auto show = [&progress](std::size_t done, std::size_t all) {
    if (progress.due()) progress.show(fmt::format("{} of {} failures shrunk", done, all));
  };
  study::fuzz::conclude_search(lines, {outputs.folder, jobs}, show, result);
  progress.erase();
  const std::string json = json_text(result, 2) + '\n';
  // Not .json, which `launchsim test` would take for a scenario.
  write_file(std::filesystem::path(outputs.folder) / "campaign.result", json);
  if (!outputs.report.empty()) write_file(outputs.report, page::campaign_page(result));
  fmt::print("{}", outputs.json ? json : account_of_campaign(result));
  const Json& failures = result["failures"];
  if (std::any_of(failures.begin(), failures.end(), [](const Json& each) { return each["kind"] == "defect"; }))
    return Status::defect;
  return failures.empty() ? Status::passed : Status::failed;
}

Action declare_fuzz(CLI::App& command) {
  const auto arguments = std::make_shared<FuzzArguments>();
  command.description("Adds random faults to a healthy scenario, and writes each distinct failure as a small scenario");
  command.footer("Example:\n  launchsim fuzz clean_launch --runs 200 --out found --report found.html");
  add_scenario_arguments(command, arguments->request.source);
  command.add_option("--runs", arguments->request.runs, "How many runs")
      ->required()
      ->check(CLI::Range(std::size_t{1}, study::max_runs))
      ->type_name("N");
  command.add_option("--out", arguments->outputs.folder, "Writes the failures there")->required()->type_name("DIR");
  command.add_flag("--json", arguments->outputs.json, "Prints the result as JSON");
  add_report_argument(command, arguments->outputs.report);
  command.add_flag("--exact", arguments->request.options.exact, "Takes no shortcuts, however large the cluster");
  add_campaign_arguments(command, arguments->campaign);
  return [arguments] { return fuzz(*arguments); };
}

}  // namespace launchsim::cli
