#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "sim/cli/arguments.h"
#include "sim/cli/campaign.h"

namespace launchsim::cli {
namespace {

struct MergeArguments {
  std::vector<std::string> shards;
  SweepOutputs sweep;
};

Status merge(const MergeArguments& arguments) {
  for (const std::string& shard : arguments.shards) {
    refuse_to_overwrite(shard, arguments.sweep.csv);
    refuse_to_overwrite(shard, arguments.sweep.summary);
  }
  return finish_sweep(study::merge_journals(arguments.shards), arguments.sweep);
}

}  // namespace

Action declare_merge(CLI::App& command) {
  const auto arguments = std::make_shared<MergeArguments>();
  command.description("Joins the files that --shard wrote into what a single command would have written");
  command.add_option("SHARD", arguments->shards, "All of the shards, in any order")->required()->type_name("");
  command.add_option("--csv", arguments->sweep.csv, "Writes a sweep's rows there")->required()->type_name("FILE");
  add_summary_argument(command, arguments->sweep);
  return [arguments] { return merge(*arguments); };
}

}  // namespace launchsim::cli
