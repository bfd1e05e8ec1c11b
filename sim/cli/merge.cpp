#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "sim/cli/arguments.h"
#include "sim/cli/campaign.h"
#include "sim/study/fuzz/search.h"

namespace launchsim::cli {
namespace {

struct MergeArguments {
  std::vector<std::string> shards;
  SweepOutputs sweep;
  FuzzOutputs fuzz;
  unsigned jobs = 1;
};

Status merge(const MergeArguments& arguments) {
  for (const std::string& shard : arguments.shards) refuse_to_clash(shard, arguments.sweep.all());
  const study::Records records = study::merge_journals(arguments.shards);
  const bool fuzzed = records.title.kind == study::fuzz::campaign_kind;
  if ((fuzzed ? arguments.fuzz.folder : arguments.sweep.csv).empty()) {
    throw InputError(
        fmt::format("these are shards of `{}`, so give {}", records.title.kind, fuzzed ? "--out" : "--csv"));
  }
  return fuzzed ? finish_fuzz(records, arguments.fuzz, arguments.jobs) : finish_sweep(records, arguments.sweep);
}

}  // namespace

Action declare_merge(CLI::App& command) {
  const auto arguments = std::make_shared<MergeArguments>();
  command.description("Joins the files that --shard wrote into what a single command would have written");
  command.add_option("SHARD", arguments->shards, "All of the shards, in any order")->required()->type_name("");
  CLI::Option* csv =
      command.add_option("--csv", arguments->sweep.csv, "Writes a sweep's rows there")->type_name("FILE");
  add_summary_arguments(command, arguments->sweep);
  CLI::Option* out = command.add_option("--out", arguments->fuzz.folder, "Writes a fault campaign's failures there")
                         ->type_name("DIR")
                         ->excludes(csv)
                         ->excludes("--summary");
  command.add_flag("--json", arguments->fuzz.json, "Prints a fault campaign's result as JSON")->needs(out);
  add_jobs_argument(command, arguments->jobs);
  return [arguments] {
    arguments->fuzz.report = arguments->sweep.report;
    return merge(*arguments);
  };
}

}  // namespace launchsim::cli
