// Something bad that happened in the modelled system, as the real launcher would have let it.
#pragma once

#include <string>

#include "sim/launchers/launcher.h"

namespace launchsim {

struct Finding {
  std::string kind;
  std::string text;
  Time time;
  CommandId command;
  std::uint64_t count = 1;

  void add_to(Json& result, const Catalog& catalog) const;
};

}  // namespace launchsim
