#include "sim/launchers/orte/mca.h"

#include <algorithm>

#include <fmt/core.h>

#include "models/core/text.h"
#include "sim/formats/command_line.h"

namespace launchsim::orte {
namespace {

// A node is one socket here, and each of its CPUs a core.
constexpr std::string_view whole_node_objects[] = {"node", "board", "socket", "numa", "l3cache"};
constexpr std::string_view per_cpu_objects[] = {"slot", "core", "hwthread", "l1cache", "l2cache"};

bool is_among(std::string_view word, std::span<const std::string_view> names) {
  return std::ranges::any_of(names, [&](std::string_view name) { return equal_ignoring_case(word, name); });
}

// Returns whether it stands for the whole node.
bool check_object(std::string_view word) {
  if (is_among(word, whole_node_objects)) return true;
  if (is_among(word, per_cpu_objects)) return false;
  std::vector<std::string_view> names{"ppr"};
  for (const std::string_view name : whole_node_objects) names.push_back(name);
  for (const std::string_view name : per_cpu_objects) names.push_back(name);
  throw InputError(unknown_name("mapping policy", word, names));
}

void apply_modifier(MappingPolicy& policy, std::string_view modifier) {
  static constexpr std::string_view names[] = {"oversubscribe", "nooversubscribe", "span", "pe=N"};
  if (equal_ignoring_case(modifier, names[0]) || equal_ignoring_case(modifier, names[1])) {
    policy.oversubscribe = equal_ignoring_case(modifier, names[0]);
  } else if (equal_ignoring_case(modifier, names[2])) {
    if (policy.by == MappingPolicy::By::slot) policy.by = MappingPolicy::By::node;
  } else if (!equal_ignoring_case(modifier.substr(0, 3), "pe=")) {
    throw InputError(unknown_name("mapping modifier", modifier, names));
  }
}

void apply_mapping(MappingPolicy& policy, std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ':');
  std::size_t modifiers = 1;
  if (equal_ignoring_case(parts[0], "ppr")) {
    const auto each = parts.size() >= 3 ? parse_integer<Rank>(parts[1]) : std::nullopt;
    if (!each || *each == 0)
      throw InputError(fmt::format("expected a policy such as ppr:2:node, but found '{:.80}'", text));
    policy.each = *each;
    policy.by = check_object(parts[2]) ? MappingPolicy::By::per_node : MappingPolicy::By::per_cpu;
    modifiers = 3;
  } else if (equal_ignoring_case(parts[0], "node")) {
    policy.by = MappingPolicy::By::node;
    policy.rank_by_node = true;
  } else if (!parts[0].empty()) {
    check_object(parts[0]);
  }
  for (; modifiers < parts.size(); ++modifiers) {
    for (const std::string_view modifier : split(parts[modifiers], ',')) apply_modifier(policy, modifier);
  }
}

void read_tune_line(McaValues& values, std::string_view line) {
  const std::vector<std::string> words = split_command_line(line).argv;
  for (std::size_t i = 0; i < words.size(); i += words[i] == "-x" ? 2 : 3) {
    if (words[i] == "-x") continue;
    if ((words[i] != "--mca" && words[i] != "-mca") || i + 2 >= words.size())
      throw InputError("expected --mca NAME VALUE");
    set_mca_value(values, words[i + 1], words[i + 2]);
  }
}

void read_mca_line(McaValues& values, std::string_view line) {
  line = trimmed(line.substr(0, line.find('#')));
  if (line.empty() || line.starts_with("//")) return;
  if (line.starts_with('-')) return read_tune_line(values, line);
  const std::size_t equals = line.find('=');
  if (equals == 0 || equals == std::string_view::npos) throw InputError("expected NAME = VALUE");
  std::string_view value = trimmed(line.substr(equals + 1));
  if (value.size() >= 2 && value.starts_with('"') && value.ends_with('"')) value = value.substr(1, value.size() - 2);
  set_mca_value(values, trimmed(line.substr(0, equals)), value);
}

}  // namespace

void set_mca_value(McaValues& values, std::string_view name, std::string_view value) {
  if (const Parameter* parameter = find_parameter(name)) {
    Parameters trial;
    set_parameter(trial, *parameter, value);
    policy_from(trial);
  }
  if (is_rank_parameter(name)) parse_switch(name, value);
  values[std::string(name)] = value;
}

void read_mca_lines(McaValues& values, std::span<const PlacedText> lines) {
  for (const PlacedText& line : lines) line.place.blame([&] { read_mca_line(values, line.text); });
}

void read_mca_environment(McaValues& values, const Environment& environment) {
  constexpr std::string_view prefix = "OMPI_MCA_";
  for (const auto& [variable, value] : environment) {
    if (variable.starts_with(prefix)) set_mca_value(values, std::string_view(variable).substr(prefix.size()), value);
  }
}

Parameters parameters_from(const McaValues& values) {
  Parameters parameters;
  for (const auto& [name, value] : values) {
    if (const Parameter* parameter = find_parameter(name)) set_parameter(parameters, *parameter, value);
  }
  return parameters;
}

MappingPolicy policy_from(const Parameters& parameters) {
  if (parameters.oversubscribe && parameters.no_oversubscribe)
    throw InputError("oversubscribing is both allowed and forbidden");
  MappingPolicy policy{.oversubscribe = parameters.oversubscribe, .no_local = parameters.no_schedule_local};
  if (!parameters.mapping_policy.empty()) apply_mapping(policy, parameters.mapping_policy);
  if (!parameters.ranking_policy.empty()) {
    const std::string_view object = split(parameters.ranking_policy, ':')[0];
    check_object(object);
    policy.rank_by_node = equal_ignoring_case(object, "node");
  }
  return policy;
}

bool is_rank_parameter(std::string_view name) {
  return name == "pmix_base_async_modex" || name == "pmix_base_collect_data" || name == "async_mpi_init" ||
         name == "async_mpi_finalize";
}

}  // namespace launchsim::orte
