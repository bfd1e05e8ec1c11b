// Why a process has not ended.
#pragma once

#include <string>
#include <vector>

#include "sim/launchers/hosts.h"
#include "sim/world/world.h"

namespace launchsim {

// Who waits for what, from `process` outwards, a sentence for each set of processes in the same position. It ends with
// the awaited hosts and daemons that cannot answer.
std::vector<std::string> explain_waits(const World& world, const Hosts& hosts, ProcessId process);

}  // namespace launchsim
