#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "sim/cli/examples.h"
#include "sim/cli/subcommands.h"

namespace launchsim::cli {
namespace {

// Its options, and the examples if it takes a scenario.
std::string words_of(const CLI::App& command) {
  std::vector<std::string> words;
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) words.push_back("--" + name);
  }
  if (command.get_option_no_throw("--set") != nullptr || command.get_name() == "examples") {
    for (const std::string_view name : example_names()) words.emplace_back(name);
  }
  return fmt::format("{}", fmt::join(words, " "));
}

std::string bash_completion(const CLI::App& app) {
  std::string names = words_of(app);
  std::string cases;
  for (const CLI::App* command : app.get_subcommands({})) {
    names += ' ' + command->get_name();
    cases += fmt::format("    {}) words='{}' ;;\n", command->get_name(), words_of(*command));
  }
  return fmt::format(R"(_launchsim() {{
  local words word=${{COMP_WORDS[COMP_CWORD]}}
  case ${{COMP_WORDS[1]}} in
{}  esac
  ((COMP_CWORD == 1)) && words='{}'
  COMPREPLY=($(compgen -W "$words" -- "$word"))
  ((COMP_CWORD == 1)) || while IFS= read -r file; do COMPREPLY+=("$file"); done < <(compgen -f -- "$word")
}}
complete -o filenames -F _launchsim launchsim
)",
                     cases, names);
}

}  // namespace

Action declare_completion(CLI::App& command) {
  command.description("Prints a script that completes launchsim's words in bash");
  command.footer("Example:\n  source <(launchsim completion)");
  return [&command] {
    fmt::print("{}", bash_completion(*command.get_parent()));
    return Status::passed;
  };
}

}  // namespace launchsim::cli
