#pragma once

#include <string>

#include "models/core/lifecycle.h"

namespace launchsim {

// In Graphviz's DOT language. A cause that is ignored in a state is a dashed loop.
std::string state_diagram(const LifecycleTable& table);

}  // namespace launchsim
