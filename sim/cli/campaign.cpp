#include "sim/cli/campaign.h"

#include <fstream>

#include <CLI/CLI.hpp>
#include <fmt/core.h>
#include <unistd.h>

#include "sim/cli/arguments.h"
#include "sim/cli/progress.h"
#include "sim/study/job_array.h"

namespace launchsim::cli {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> own_command_line() {
  std::vector<std::string> words;
  std::ifstream stream("/proc/self/cmdline");
  for (std::string word; std::getline(stream, word, '\0');) words.push_back(word);
  words.at(0) = fs::read_symlink("/proc/self/exe");
  return words;
}

study::Records run_with_progress(const study::Campaign& campaign, study::Shard shard, const fs::path& journal,
                                 unsigned jobs) {
  ProgressLine progress;
  const auto began = std::chrono::steady_clock::now();
  std::optional<std::size_t> resumed;
  return study::run_shard(campaign, shard, journal, jobs, [&](std::size_t done, std::size_t all) {
    if (!resumed && done != 0)
      fmt::print(stderr, "resuming {}, with {} of {} runs done\n", journal.string(), done, all);
    resumed = resumed.value_or(done);
    if (done == *resumed || !progress.due()) return;
    const auto left = (std::chrono::steady_clock::now() - began) / (done - *resumed) * (all - done);
    progress.show(fmt::format("{} of {} runs, about {} s left", done, all, left / 1s));
  });
}

// Beside the output, unless that is a device or a pipe.
fs::path partial_path(const std::string& output, const study::Campaign& campaign) {
  std::error_code absent;
  if (!fs::is_other(output, absent) && !output.starts_with("/dev/")) return output + ".partial";
  return fs::temp_directory_path() / fmt::format("launchsim-{}-{}.partial", campaign.title.fingerprint, getpid());
}

}  // namespace

void add_campaign_arguments(CLI::App& command, CampaignArguments& arguments) {
  add_jobs_argument(command, arguments.jobs);
  command.add_option("--shard", arguments.shard, "Does only the Ith of N parts, for `launchsim merge`")
      ->type_name("I/N");
  CLI::Option* slurm =
      command.add_option("--slurm", arguments.slurm_shards, "Submits N shards as a job array, and gathers them")
          ->check(CLI::Range(std::size_t{1}, study::max_shards))
          ->type_name("N");
  command.add_option("--sbatch-option", arguments.sbatch_options, "Goes to sbatch, as in --sbatch-option=--time=60")
      ->type_name("OPTION")
      ->allow_extra_args(false)
      ->needs(slurm);
}

Status conduct(const study::Campaign& campaign, const CampaignArguments& arguments, const std::string& output,
               const std::function<Status(const study::Records&)>& finish) {
  const fs::path folder = output + ".shards";
  const bool on_slurm = arguments.slurm_shards != 0;
  if (!arguments.shard.empty()) {
    const study::Shard shard = study::parse_shard(arguments.shard);
    run_with_progress(campaign, shard, on_slurm ? study::shard_journal(folder, shard.number) : fs::path(output),
                      arguments.jobs);
    return Status::passed;
  }
  const auto say = [](std::string_view text) { fmt::print(stderr, "{}\n", text); };
  const fs::path kept = on_slurm ? folder : partial_path(output, campaign);
  const study::JobArray array{arguments.slurm_shards, on_slurm ? own_command_line() : std::vector<std::string>(),
                              arguments.sbatch_options, folder};
  const Status status = finish(on_slurm ? study::run_job_array(array, campaign.title, say)
                                        : run_with_progress(campaign, {}, kept, arguments.jobs));
  std::error_code left_behind;
  on_slurm ? study::clear_job_array(array) : void(fs::remove(kept, left_behind));
  return status;
}

}  // namespace launchsim::cli
