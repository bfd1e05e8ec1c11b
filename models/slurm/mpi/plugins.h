// Chooses and configures the plugin that `srun --mpi` names.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "models/core/costs.h"
#include "models/core/lifecycle.h"
#include "models/core/quirks.h"
#include "models/slurm/mpi/plugin.h"

namespace launchsim::slurm {

// CPU time that the plugins spend in slurmstepd and srun.
struct MpiCosts {
  Duration pmi_request = 10us;
  Duration pmi_entry = 200ns;
  Duration pmix_tcp_message = 8us;
  Duration pmix_ucx_message = 2us;
};

std::span<const CostField<MpiCosts>> mpi_cost_fields();
std::span<const Quirk> mpi_quirks();
std::vector<const LifecycleTable*> mpi_lifecycles();
std::vector<std::string_view> mpi_message_names();  // those that triggers and faults may name

struct MpiChoice {
  std::string name;         // of --mpi or MpiDefault: none, pmi2, pmix or pmix_v4
  Environment environment;  // of the srun line
  std::string mpi_conf;     // the file's text, if there is one
  Quirks quirks;
  MpiCosts costs;
};

// Empty for none. Throws InputError for an unknown plugin or a bad mpi.conf.
SrunMpiFactory make_mpi_plugin(const MpiChoice& choice);

}  // namespace launchsim::slurm
