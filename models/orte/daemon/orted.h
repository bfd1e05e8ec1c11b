// The daemon on each node other than mpirun's.
#pragma once

#include <memory>

#include "models/orte/vm.h"

namespace launchsim::orte {

// It reports in to `lifeline`, at `address`.
std::unique_ptr<Machine> make_orted(Context& os, VmPtr vm, Vpid self, Vpid lifeline, Address address);

// The same as a task of srun. It finds its number from its host, and reports in to mpirun.
std::shared_ptr<const Executable> make_orted_executable(VmPtr vm, Address mpirun);

}  // namespace launchsim::orte
