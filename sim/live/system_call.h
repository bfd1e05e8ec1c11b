#pragma once

#include <cerrno>
#include <cstring>
#include <string>

#include "models/core/errors.h"

namespace launchsim::live {

// These calls fail when a scenario asks for more processes or descriptors than this machine allows.
inline int checked(int result, const char* call) {
  if (result < 0)
    throw InputError(std::string("cannot start another real process: ") + call + ": " + std::strerror(errno));
  return result;
}

}  // namespace launchsim::live
