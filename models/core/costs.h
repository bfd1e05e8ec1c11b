// Cost constants are declared once, in a table beside the struct that holds their defaults.
#pragma once

#include <string_view>

#include "models/core/units.h"

namespace launchsim {

template <class Costs>
struct CostField {
  std::string_view name;  // "slurm.fork_task"
  Duration Costs::*member;
  std::string_view help;
  std::string_view source;  // where the default came from, or "assumed"
};

}  // namespace launchsim
