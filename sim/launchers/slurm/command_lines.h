// Slurm's commands from the lines that people type. Each reader throws InputError.
#pragma once

#include "models/slurm/commands/sbatch.h"
#include "models/slurm/installation.h"
#include "models/slurm/mpi/plugins.h"
#include "sim/launchers/launcher.h"

namespace launchsim::slurm {

Command read_srun(const CommandLine& line, const Installation& site, const MpiCosts& mpi_costs, Catalog& catalog);
SbatchOptions read_sbatch_options(const CommandLine& line, const Installation& site, Catalog& catalog);
Command read_sbatch(const CommandLine& line, const Installation& site, Catalog& catalog);

Command read_scancel(const CommandLine& line, const Installation& site, Catalog& catalog);
Command read_scontrol(const CommandLine& line, const Installation& site, Catalog& catalog);
Command read_squeue(const CommandLine& line, const Installation& site, Catalog& catalog);
Command read_sinfo(const CommandLine& line, const Installation& site, Catalog& catalog);
Command read_sattach(const CommandLine& line, const Installation& site, Catalog& catalog);
Command read_sstat(const CommandLine& line, const Installation& site, Catalog& catalog);

inline std::span<const std::string> arguments_of(const CommandLine& line) { return std::span(line.argv).subspan(1); }

}  // namespace launchsim::slurm
