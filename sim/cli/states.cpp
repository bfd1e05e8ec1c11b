#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "sim/cli/subcommands.h"
#include "sim/report/state_diagram.h"

namespace launchsim::cli {
namespace {

Status print_states(const std::string& name) {
  std::vector<const LifecycleTable*> tables;
  std::vector<std::string_view> names;
  const auto launchers = make_launchers();
  for (const auto& launcher : launchers) {
    for (const LifecycleTable* table : launcher->vocabulary().lifecycles) {
      tables.push_back(table);
      names.push_back(table->name);
      if (name.empty()) fmt::print("{}\n", table->name);
    }
  }
  if (!name.empty()) fmt::print("{}", state_diagram(*tables[position_of("state table", name, names)]));
  return Status::passed;
}

}  // namespace

Action declare_states(CLI::App& command) {
  command.description("Lists the models' state tables, or prints one for Graphviz");
  command.footer("Example:\n  launchsim states slurm.job | dot -Tsvg > job.svg");
  const auto name = std::make_shared<std::string>();
  command.add_option("TABLE", *name, "The one to print")->type_name("");
  return [name] { return print_states(*name); };
}

}  // namespace launchsim::cli
