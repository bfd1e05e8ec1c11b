#include <algorithm>

#include <CLI/CLI.hpp>
#include <fmt/core.h>
#include <fnmatch.h>
#include <nlohmann/json.hpp>

#include "models/core/text.h"
#include "sim/cli/arguments.h"
#include "sim/cli/examples.h"
#include "sim/report/json_text.h"
#include "sim/report/resources.h"
#include "sim/scenario/resource_form.h"

namespace launchsim::cli {
namespace {

struct DescribeArguments {
  ScenarioSource source{.allow_exec = true};  // nothing is run
  std::string pattern = "*";
  bool json = false;
};

void check_pattern(const std::string& pattern) {
  const std::vector<std::string_view> keys = resource_keys();
  const auto matches = [&](std::string_view key) { return fnmatch(pattern.c_str(), std::string(key).c_str(), 0) == 0; };
  if (std::ranges::none_of(keys, matches)) throw InputError(unknown_name("resource key or pattern", pattern, keys));
}

void print_domains(const Hosts& hosts) {
  for (const Rack& rack : hosts.racks()) fmt::print("{} holds {}\n", rack.name, hosts.compress(rack.nodes));
  std::map<HostId, std::vector<HostId>> served;
  for (const HostId node : hosts.nodes()) {
    if (const auto server = hosts[node].file_server) served[*server].push_back(node);
  }
  for (const auto& [server, nodes] : served) fmt::print("{} serves {}\n", hosts[server].name, hosts.compress(nodes));
}

Status describe_resources(DescribeArguments& arguments) {
  check_pattern(arguments.pattern);
  arguments.source.text = read_file_or_example(arguments.source.file);
  const Scenario scenario(arguments.source);
  Json resources;
  write_resources(scenario.hosts(), arguments.pattern, resources);
  if (arguments.json) {
    fmt::print("{}\n", json_text(resources, 2));
    return Status::passed;
  }
  for (const Json& resource : resources) {
    fmt::print("{}\n", resource["nodes"].get<std::string>());
    for (const auto& key : resource["keys"].items()) fmt::print("  {:<38} {}\n", key.key(), json_text(key.value(), -1));
  }
  if (arguments.pattern == "*") print_domains(scenario.hosts());
  return Status::passed;
}

}  // namespace

Action declare_describe(CLI::App& command) {
  command.description("Prints a scenario's resource description");
  const auto arguments = std::make_shared<DescribeArguments>();
  add_scenario_arguments(command, arguments->source);
  command.add_option("PATTERN", arguments->pattern, "Only the keys that match, such as 'orte-rds-arch*'")
      ->type_name("");
  command.add_flag("--json", arguments->json, "Prints it as JSON");
  return [arguments] { return describe_resources(*arguments); };
}

}  // namespace launchsim::cli
