// One cluster's Slurm: what every process reads at start.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "models/slurm/config.h"
#include "models/slurm/costs.h"
#include "models/slurm/quirks.h"

namespace launchsim::slurm {

// Outlives the run.
struct Installation {
  Config config;
  Costs costs;
  Quirks quirks;
  bool cold_start = false;  // at time 0 no node has registered yet
  // The defect of 22.05.7 and 22.05.8: notices about a step reach srun only on a host with a NodeName line.
  bool notices_need_node_name = false;
  std::function<std::string(std::span<const HostId>)> hostlist;  // "n[1-4]"
  // For shortcuts: since when has everything been as it is? Nothing if chance can play a part.
  std::function<std::optional<Time>()> calm_since = [] { return std::nullopt; };
};

inline constexpr Port controller_port{6817};
inline constexpr Port slurmd_port{6818};

}  // namespace launchsim::slurm
