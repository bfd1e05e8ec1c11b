// A line as a person would type it at a shell: quotes, backslashes, a comment, VAR=value prefixes and a final '&'.
// Nothing is expanded, and pipes, lists and redirections are refused.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/core/executable.h"

namespace launchsim {

struct CommandLine {
  Environment environment;        // the VAR=value prefixes
  std::vector<std::string> argv;  // empty for a blank line or a comment
  bool background = false;
};

// Throws InputError.
CommandLine split_command_line(std::string_view line);

// The line that gives a shell these words, with quotation marks only where they are needed.
std::string join_command_line(const std::vector<std::string>& words);

}  // namespace launchsim
