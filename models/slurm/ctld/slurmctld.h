// The slurmctld process: primary or backup, takeover and handing back (controller.c, backup.c).
#pragma once

#include "models/slurm/ctld/records.h"
#include "models/slurm/installation.h"

namespace launchsim::slurm {

enum class ControllerRole : std::uint8_t { starting, standby, in_charge, stopping };
enum class RoleCause : std::uint8_t { stand_by, take_charge, stop };
extern const Lifecycle<ControllerRole, RoleCause> controller_lifecycle;

// Its rank follows from the position of its host among the configured controllers.
std::unique_ptr<Machine> make_slurmctld(Context& os, const Installation& site, StateDirectory& directory);

}  // namespace launchsim::slurm
