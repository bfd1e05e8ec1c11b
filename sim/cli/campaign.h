// What sweeps and fuzzing share: resuming, shards and job arrays.
#pragma once

#include <optional>

#include "sim/cli/subcommands.h"
#include "sim/study/campaign.h"

namespace launchsim::cli {

struct CampaignArguments {
  unsigned jobs = 1;
  std::string shard;
  std::size_t slurm_shards = 0;
  std::vector<std::string> sbatch_options;
};

// --jobs, --shard, --slurm and --sbatch-option.
void add_campaign_arguments(CLI::App& command, CampaignArguments& arguments);

// Does the runs, and gives all their lines to `finish`. Until that returns they are kept in OUTPUT.partial, or with
// --slurm in OUTPUT.shards/. With --shard it writes that shard to `output`, and does not call `finish`.
Status conduct(const study::Campaign& campaign, const CampaignArguments& arguments, const std::string& output,
               const std::function<Status(const study::Records&)>& finish);

struct SweepOutputs {
  std::string csv;
  std::string summary;
  std::string report;

  std::vector<std::string> all() const { return {csv, summary, report}; }
};

struct FuzzOutputs {
  std::string folder;
  std::string report;
  bool json = false;
};

Status finish_fuzz(const study::Records& lines, const FuzzOutputs& outputs, unsigned jobs);
// --summary and --report.
void add_summary_arguments(CLI::App& command, SweepOutputs& outputs);
Status finish_sweep(const study::Records& rows, const SweepOutputs& outputs);

}  // namespace launchsim::cli
