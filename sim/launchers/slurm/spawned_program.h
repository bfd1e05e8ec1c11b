#pragma once

#include "models/pmi/wire/spawn.h"
#include "sim/launchers/launcher.h"

namespace launchsim::slurm {

// The commands of a PMI spawn as one program, each with its own run of ranks, as `srun --multi-prog` would have them.
// A real process can name a program that the scenario lacks; those ranks fail as a missing file does.
std::shared_ptr<const Executable> spawned_program(const std::vector<pmi::SpawnCommand>& commands, Catalog& catalog);

}  // namespace launchsim::slurm
