// A result in a few lines, for a person.
#pragma once

#include <string>
#include <vector>

#include "sim/formats/value.h"

namespace launchsim {

std::string account_of(const Json& result);

// Why it did not pass: a line for each expectation that failed and each fault that never fired.
std::vector<std::string> failures_of(const Json& result);

}  // namespace launchsim
