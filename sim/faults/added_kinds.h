// Kinds of fault that a program using the library brings.
#pragma once

#include "sim/faults/fault.h"

namespace launchsim {

// Scenarios that are read afterwards can name it. Throws InputError if the name is taken.
void add_fault_kind(FaultKind kind);

}  // namespace launchsim
