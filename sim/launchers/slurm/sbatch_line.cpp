#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "models/core/text.h"
#include "models/slurm/commands/sbatch.h"
#include "models/slurm/commands/script.h"
#include "sim/launchers/slurm/command_lines.h"
#include "sim/launchers/slurm/job_options.h"

namespace launchsim::slurm {
namespace {

constexpr std::string_view directive = "#SBATCH";
// Scripts are read before the run, so one that submits itself has to be caught. Each level adds a character here.
constexpr std::string_view depth_variable = "SBATCH_NESTING";
constexpr std::size_t deepest_nesting = 3;

constexpr auto sbatch_variables = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"SBATCH_CONSTRAINT", "constraint="},
    {"SBATCH_DISTRIBUTION", "distribution="},
    {"SBATCH_EXCLUSIVE", "exclusive"},
    {"SBATCH_JOB_NAME", "job-name="},
    {"SBATCH_NO_KILL", "no-kill="},
    {"SBATCH_NO_REQUEUE", "no-requeue"},
    {"SBATCH_OUTPUT", "output="},
    {"SBATCH_OVERCOMMIT", "overcommit"},
    {"SBATCH_PARTITION", "partition="},
    {"SBATCH_REQUEUE", "requeue"},
    {"SBATCH_TIMELIMIT", "time="},
    {"SBATCH_WAIT", "wait"},
});

// Nothing for a line with no effect of its own. `exported` takes in what the line exports.
std::optional<Script::Line> read_script_line(std::string_view text, Environment& exported, Catalog& catalog) {
  CommandLine line = split_command_line(text);
  if (line.argv.empty()) return std::nullopt;
  const std::string& word = line.argv.front();
  const auto arguments = arguments_of(line);
  if (word == "export") {
    for (const std::string& setting : arguments) {
      const std::size_t equals = setting.find('=');
      if (equals == setting.npos) throw InputError("expected export NAME=VALUE");
      exported[setting.substr(0, equals)] = setting.substr(equals + 1);
    }
    return std::nullopt;
  }
  if (word == "wait" && arguments.empty()) return Script::WaitForAll{};
  if (word == "exit" && arguments.size() <= 1) {
    return Script::Exit{arguments.empty() ? std::nullopt : std::optional<int>(parse_count(arguments.front(), 0))};
  }
  if (word == "kill") {
    const bool named = arguments.size() == 2 && arguments.front().starts_with('-');
    const auto signal = named ? parse_signal(arguments.front().substr(1)) : Signal::term;
    if (!signal || arguments.size() != (named ? 2 : 1) || arguments.back() != "$$")
      throw InputError("expected kill -SIGNAL $$");
    return Script::KillSelf{*signal};
  }
  if (!catalog.is_command(word)) return Script::Run{catalog.program(line.argv), line.background};
  const bool background = std::exchange(line.background, false);
  line.environment.insert(exported.begin(), exported.end());
  return Script::Run{catalog.parse(line), background};
}

std::shared_ptr<const Script> read_script(std::string name, const std::vector<PlacedText>& text, Environment exported,
                                          Catalog& catalog) {
  std::string& depth = exported[std::string(depth_variable)];
  depth += '+';
  if (depth.size() > deepest_nesting) {
    throw InputError(
        fmt::format("scripts may submit scripts only {} deep, so none may submit itself", deepest_nesting));
  }
  std::vector<Script::Line> lines;
  for (const PlacedText& line : text) {
    auto read = line.place.blame([&] { return read_script_line(line.text, exported, catalog); });
    if (read) lines.push_back(std::move(*read));
  }
  return std::make_shared<const Script>(std::move(name), std::move(lines));
}

// As in sbatch, directives end at the first command.
void read_directives(const OptionReader& reader, const std::vector<PlacedText>& text) {
  for (const PlacedText& line : text) {
    const std::string_view content = trimmed(line.text);
    if (!content.empty() && !content.starts_with('#')) return;
    if (!line.text.starts_with(directive)) continue;
    line.place.blame([&] {
      const auto rest = reader.read(split_command_line(line.text.substr(directive.size())).argv, true);
      if (!rest.empty()) throw InputError(fmt::format("'{}' is not an option", rest.front()));
    });
  }
}

}  // namespace

SbatchOptions read_sbatch_options(const CommandLine& line, const Installation& site, Catalog& catalog) {
  using Text = const std::string&;
  auto job = std::make_shared<JobRequest>();
  SbatchOptions options{job};
  std::vector<PlacedText> wrapped;
  OptionReader reader("sbatch", catalog);
  add_job_options(reader, *job, catalog.hosts());
  reader.add("output,o=", [&](Text value) { job->output = value; });
  reader.add("requeue", [&](Text) { job->requeue = true; });
  reader.add("no-requeue", [&](Text) { job->requeue = false; });
  reader.add("wrap=", [&](Text value) { wrapped = {{value, {"--wrap"}}}; });
  reader.add_flag("wait,W", options.wait);
  reader.add_flag("test-only", options.test_only);
  reader.ignore("export-file= get-user-env? ignore-pbs parsable wait-all-nodes=");
  reader.refuse("array,a= batch= kill-on-invalid-dep=");

  const std::vector<std::string> rest = reader.read(arguments_of(line), true);
  if (rest.empty() == wrapped.empty()) throw InputError("sbatch needs either a script's name or --wrap");
  const std::string name = rest.empty() ? "wrap" : rest.front();
  const std::vector<PlacedText> text = rest.empty() ? wrapped : catalog.script(name);
  // The line beats the environment, which beats the script.
  read_directives(reader, text);
  reader.read(options_from(line.environment, sbatch_variables), true);
  reader.read(arguments_of(line), true);

  check_shape(job->shape, site.config);
  if (job->name.empty()) job->name = name;
  job->environment = line.environment;
  job->script = read_script(name, text, line.environment, catalog);
  return options;
}

Command read_sbatch(const CommandLine& line, const Installation& site, Catalog& catalog) {
  return sbatch_command(site, read_sbatch_options(line, site, catalog));
}

}  // namespace launchsim::slurm
