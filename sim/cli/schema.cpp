#include <CLI/CLI.hpp>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "sim/cli/subcommands.h"
#include "sim/report/json_text.h"
#include "sim/report/reference.h"

namespace launchsim::cli {

Action declare_schema(CLI::App& command) {
  command.description("Prints the JSON Schema of scenarios, with every option, cost and quirk");
  const auto markdown = std::make_shared<bool>(false);
  command.add_flag("--markdown", *markdown, "Prints it as a page for people");
  return [markdown] {
    Json schema;
    Scenario::describe(schema);
    fmt::print("{}", *markdown ? reference_page(schema) : json_text(schema, 2) + '\n');
    return Status::passed;
  };
}

}  // namespace launchsim::cli
