#include "sim/cli/examples.h"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "models/core/text.h"
#include "sim/cli/subcommands.h"
#include "sim/formats/embedded.h"
#include "sim/formats/files.h"

namespace launchsim::cli {
namespace {

constexpr EmbeddedFile examples[] = {
#include "examples.inc"
};

void list_examples() {
  for (const EmbeddedFile& example : examples) {
    const Value document = parse_json(example.text, std::string(example.name));
    const Value* description = document.find("description");
    fmt::print("{:<20} {}\n", example.name, description != nullptr ? description->text : "");
  }
}

}  // namespace

std::vector<std::string_view> example_names() {
  std::vector<std::string_view> names;
  for (const EmbeddedFile& example : examples) names.push_back(example.name);
  return names;
}

std::string read_file_or_example(const std::string& name) {
  std::error_code absent;
  const bool plain = name.find_first_of("./") == std::string::npos;
  if (!plain || std::filesystem::is_regular_file(name, absent) || std::filesystem::is_other(name, absent)) {
    return read_text_file(name);
  }
  return std::string(examples[position_of("file or example", name, example_names())].text);
}

Action declare_examples(CLI::App& command) {
  command.description("Lists the built-in scenarios, or prints one");
  command.footer("Example:\n  launchsim examples node_dies > mine.json");
  const auto name = std::make_shared<std::string>();
  command.add_option("NAME", *name, "The one to print")->type_name("");
  return [name] {
    name->empty() ? list_examples() : fmt::print("{}", examples[position_of("example", *name, example_names())].text);
    return Status::passed;
  };
}

}  // namespace launchsim::cli
