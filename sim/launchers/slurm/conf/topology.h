// topology.conf, in the form that topology/tree reads.
#pragma once

#include <span>

#include "models/slurm/config.h"
#include "sim/launchers/hosts.h"
#include "sim/launchers/slurm/conf/record.h"

namespace launchsim::slurm {

inline constexpr std::uint32_t max_switch_levels = 32;

// Fills Config::switches and each node's leaf.
void read_switches(std::span<const ConfLine> lines, const Hosts& hosts, Omissions& omissions, Config& config);

// Makes the switches the physical network, unless the scenario chose another.
void lay_cables(const Config& config, NetworkSpec& network);

}  // namespace launchsim::slurm
