// Why a process has not ended, from the graph of who waits for whom.
#pragma once

#include <string>
#include <vector>

#include "sim/launchers/hosts.h"
#include "sim/world/world.h"

namespace launchsim {

struct WaitChain {
  // Nearest first, a sentence for each set of processes or hosts in the same position.
  std::vector<std::string> positions;
  // Where the waiting ends: those who wait for nobody, or only for each other.
  std::string root;
};

WaitChain explain_waits(const World& world, const Hosts& hosts, ProcessId process);

}  // namespace launchsim
