// topology.conf, in the form that topology/tree reads.
#pragma once

#include <span>

#include "models/slurm/config.h"
#include "sim/launchers/hosts.h"
#include "sim/launchers/slurm/conf/record.h"

namespace launchsim::slurm {

inline constexpr std::uint32_t max_switch_levels = 32;

std::vector<SwitchConfig> read_switches(std::span<const ConfLine> lines, const Hosts& hosts, const Config& config,
                                        Omissions& omissions);

}  // namespace launchsim::slurm
