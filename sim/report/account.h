// A result in a few lines, for a person.
#pragma once

#include <string>
#include <vector>

#include "sim/formats/value.h"

namespace launchsim {

std::string account_of(const Json& result);
// The same for a result with /explanation: each fault's chain, and then how the commands ended.
std::string explanation_of(const Json& result);
// Without control characters, since a scenario's text must not steer the terminal.
std::string printable(std::string text);

// How one of /commands stood when the run stopped: "exit code 143 after 5s".
std::string outcome_line(const Json& command, double run_end);

// Why it did not pass: a line for each expectation that failed and each fault that never fired.
std::vector<std::string> failures_of(const Json& result);

}  // namespace launchsim
