#pragma once

#include <string>

namespace launchsim::cli {

// An account with its verdicts in colour, if standard output is a terminal and NO_COLOR is unset or empty.
std::string coloured(const std::string& account);

}  // namespace launchsim::cli
