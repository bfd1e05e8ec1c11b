#pragma once

#include <string>

#include "sim/formats/value.h"

namespace launchsim {

// On one line unless `indent` is given. Bytes that are not UTF-8, as a real process may print, become U+FFFD.
std::string json_text(const Json& json, int indent = -1);

}  // namespace launchsim
