#include "sim/launchers/orte/options.h"

#include <algorithm>

#include <fmt/core.h>

#include "models/core/errors.h"
#include "models/core/text.h"
#include "models/orte/request.h"

namespace launchsim::orte {
namespace {

using Values = std::span<const std::string>;

struct OptionRule {
  std::string_view spellings;  // separated by spaces; each takes one dash or two
  std::size_t values;
  std::function<void(Options&, Values)> apply;  // null if the option cannot affect a run
};

auto sets(std::string_view parameter, std::string_view pattern = "1") {
  return [=](Options& options, Values values) {
    options.parameters.emplace_back(parameter, fmt::format(fmt::runtime(pattern), values.empty() ? "" : values[0]));
  };
}

void set_ranks(Options& options, Values values) {
  const auto ranks = parse_integer<Rank>(values[0]);
  if (!ranks || *ranks > max_ranks) {
    throw InputError(fmt::format("-np takes a number of ranks up to {}, not '{:.80}'", max_ranks, values[0]));
  }
  options.apps.back().ranks = *ranks;
}

void export_variable(Options& options, Values values) {
  const std::size_t equals = values[0].find('=');
  if (equals != std::string::npos) options.exported[values[0].substr(0, equals)] = values[0].substr(equals + 1);
}

void add_parameter_files(Options& options, Values values) {
  // The one set that Open MPI ships which matters here.
  if (values[0] == "ft-enable-cr") return sets("ft_cr_enabled")(options, {});
  for (const std::string_view file : split(values[0], ',')) options.parameter_files.emplace_back(file);
}

std::vector<OptionRule> option_rules() {
  constexpr std::string_view mapping = "rmaps_base_mapping_policy";
  return {
      {"np n c", 1, set_ranks},
      {"host H", 1, [](Options& options, Values values) { options.apps.back().hosts.push_back(values[0]); }},
      {"hostfile machinefile", 1, [](Options& options, Values values) { options.apps.back().hostfile = values[0]; }},
      {"mca gmca", 2, [](Options& options, Values values) { options.parameters.emplace_back(values[0], values[1]); }},
      {"timeout", 1, [](Options& options, Values values) { options.timeout = values[0]; }},
      {"continuous", 0, [](Options& options, Values) { options.continuous = true; }},
      {"x", 1, export_variable},
      {"am tune", 1, add_parameter_files},
      {"default-hostfile", 1, sets("orte_default_hostfile", "{}")},
      {"rankfile rf", 1, sets("rmaps_rank_file_path", "{}")},
      {"map-by", 1, sets(mapping, "{}")},
      {"rank-by", 1, sets("rmaps_base_ranking_policy", "{}")},
      {"npernode N npersocket", 1, sets(mapping, "ppr:{}:node")},
      {"pernode", 0, sets(mapping, "ppr:1:node")},
      {"ppr", 1, sets(mapping, "ppr:{}")},
      {"bynode", 0, sets(mapping, "node")},
      {"byslot bycore", 0, sets(mapping, "slot")},
      {"oversubscribe", 0, sets("rmaps_base_oversubscribe")},
      {"nooversubscribe", 0, sets("rmaps_base_no_oversubscribe")},
      {"nolocal", 0, sets("rmaps_base_no_schedule_local")},
      {"enable-recovery", 0, sets("orte_enable_recovery")},
      {"disable-recovery", 0, sets("orte_enable_recovery", "0")},
      {"max-restarts", 1, sets("orte_max_restarts", "{}")},
      {"show-progress", 0, sets("orte_report_launch_progress")},
      {"staged", 0, sets("orte_staged_execution")},
      {"allow-run-as-root bind-to-core bind-to-socket debug-daemons d display-allocation display-devel-allocation "
       "display-devel-map display-map display-topo get-stack-traces leave-session-attached merge-stderr-to-stdout "
       "noprefix preload-binary s q quiet report-bindings report-state-on-timeout tag-output timestamp-output "
       "use-hwthread-cpus v verbose xml",
       0, nullptr},
      {"bind-to cpu-list cpu-set cpus-per-proc cpus-per-rank launch-agent output-filename path prefix preload-files "
       "report-pid report-uri stdin tmpdir wd wdir",
       1, nullptr},
  };
}

const OptionRule& rule_for(std::string_view word) {
  static const std::vector<OptionRule> rules = option_rules();
  const std::string_view name = word.substr(word.starts_with("--") ? 2 : 1);
  std::vector<std::string_view> known;
  for (const OptionRule& rule : rules) {
    const auto spellings = split(rule.spellings, ' ');
    if (std::ranges::find(spellings, name) != spellings.end()) return rule;
    known.insert(known.end(), spellings.begin(), spellings.end());
  }
  if (name.find('=') != std::string_view::npos) {
    throw InputError(fmt::format("mpirun 4.1 does not take '{:.80}': put a space before the value", word));
  }
  throw InputError(unknown_name("mpirun option", name, known));
}

void parse_app(Options& options, Values words) {
  options.apps.emplace_back();
  while (!words.empty() && words[0].starts_with('-')) {
    const std::string& word = words[0];
    words = words.subspan(1);
    if (word == "--") break;
    const OptionRule& rule = rule_for(word);
    if (words.size() < rule.values) {
      throw InputError(fmt::format("{} needs {}", word, rule.values == 1 ? "a value" : "a name and a value"));
    }
    rule.apply ? rule.apply(options, words.first(rule.values)) : options.ignored.push_back(word);
    words = words.subspan(rule.values);
  }
  if (words.empty()) throw InputError("mpirun needs a program");
  options.apps.back().argv.assign(words.begin(), words.end());
}

}  // namespace

Options parse_options(std::span<const std::string> arguments) {
  Options options;
  for (auto start = arguments.begin();; ++start) {
    const auto end = std::find(start, arguments.end(), ":");
    parse_app(options, {start, end});
    if (end == arguments.end()) return options;
    start = end;
  }
}

}  // namespace launchsim::orte
