#include <CLI/CLI.hpp>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "sim/cli/subcommands.h"
#include "sim/report/json_text.h"

namespace launchsim::cli {

Action declare_schema(CLI::App& command) {
  command.description("Prints the JSON Schema of scenarios, with every option, cost and quirk");
  return [] {
    Json schema;
    Scenario::describe(schema);
    fmt::print("{}\n", json_text(schema, 2));
    return Status::passed;
  };
}

}  // namespace launchsim::cli
