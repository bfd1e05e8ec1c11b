#include "sim/cli/arguments.h"

#include <filesystem>
#include <set>

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "models/core/text.h"
#include "sim/run/children.h"

namespace launchsim::cli {

void add_setting_arguments(CLI::App& command, ScenarioSource& source) {
  // CLI11 would read 010 as octal, and wrap a negative number round.
  const auto read_seed = [&source](const std::string& text) {
    source.seed = parse_integer<std::uint64_t>(text);
    if (source.seed && *source.seed <= max_seed) return;
    throw CLI::ValidationError("--seed", fmt::format("expected a whole number from 0 to {}", max_seed));
  };
  command.add_option_function<std::string>("--seed", read_seed, "In place of the scenario's seed")->type_name("N");
  command.add_option("--set", source.settings, "Changes one of the scenario's params")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
}

void add_scenario_arguments(CLI::App& command, ScenarioSource& source) {
  command.add_option("FILE", source.file, "A scenario, or an example's name")->required()->type_name("");
  add_setting_arguments(command, source);
}

void add_run_arguments(CLI::App& command, RunOptions& options, ScenarioSource& source) {
  const auto read_hosting = [&options](const std::string& name) {
    options.rank_actors = name == "each" ? RankActors::each : RankActors::packed;
  };
  command.add_flag("--exact", options.exact, "Takes no shortcuts, however large the cluster");
  command
      .add_option_function<std::string>("--rank-actors", read_hosting,
                                        "A SimGrid actor for each rank, or for each node")
      ->check(CLI::IsMember({"each", "packed"}))
      ->type_name("");
  command.add_option("--max-events", options.max_events, "Gives up on a run with more events")
      ->check(CLI::PositiveNumber)
      ->type_name("N");
  command.add_flag("--allow-exec", source.allow_exec, "Lets the scenario start real processes");
}

void add_jobs_argument(CLI::App& command, unsigned& jobs) {
  jobs = available_cpus();
  add_count_option(command, "--jobs", jobs, 512, "Runs at a time; by default, one for each CPU");
}

void add_report_argument(CLI::App& command, std::string& path) {
  command.add_option("--report", path, "Writes a page for a browser there")->type_name("FILE.html");
}

void add_count_option(CLI::App& command, const std::string& name, unsigned& count, unsigned most,
                      const std::string& help) {
  const auto read = [name, &count, most](const std::string& text) {
    count = parse_integer<unsigned>(text).value_or(0);
    if (count == 0 || count > most)
      throw CLI::ValidationError(name, fmt::format("expected a number from 1 to {}", most));
  };
  command.add_option_function<std::string>(name, read, help)->type_name("N");
}

void refuse_to_overwrite(const std::string& input, const std::string& output) {
  std::error_code absent;
  if (std::filesystem::equivalent(input, output, absent)) {
    throw InputError(fmt::format("{} is an input, and will not be overwritten", output));
  }
}

void refuse_to_clash(const std::string& input, const std::vector<std::string>& outputs) {
  std::set<std::filesystem::path> files;
  for (const std::string& output : outputs) {
    std::error_code absent;
    if (output.empty() || std::filesystem::is_other(output, absent)) continue;
    refuse_to_overwrite(input, output);
    const auto file = std::filesystem::weakly_canonical(std::filesystem::absolute(output), absent);
    if (!files.insert(file).second) throw InputError(fmt::format("{} is given for two outputs", output));
  }
}

}  // namespace launchsim::cli
