// Why a process has not ended, from the graph of who waits for whom.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "sim/launchers/hosts.h"
#include "sim/world/world.h"

namespace launchsim {

struct WaitChain {
  // A set of processes or hosts in the same state.
  struct Position {
    std::string who;
    std::string state;
    bool root;  // the waiting ends here: they wait for nobody, or only for each other
  };

  std::vector<Position> positions;                         // nearest first
  std::vector<std::pair<std::size_t, std::size_t>> edges;  // who waits for whom
  std::string root;                                        // the roots in words
  std::string cause;                                       // the first of them, without hosts or ranks
  EventId fault = 0;                                       // the latest on the hosts of a root
};

using EndedRanks = std::map<ProcessId, ProcessInfo>;

WaitChain explain_waits(const World& world, const Hosts& hosts, const EndedRanks& ended, ProcessId process);

}  // namespace launchsim
