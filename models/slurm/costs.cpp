#include "models/slurm/costs.h"

#include <array>

namespace launchsim::slurm {

std::span<const CostField<Costs>> cost_fields() {
  constexpr std::string_view traced = "the recorded RPC trace of a clean srun";
  static constexpr auto fields = std::to_array<CostField<Costs>>({
      {"slurm.command_start", &Costs::command_start, "A command loads its plugins and configuration.", traced},
      {"slurm.send", &Costs::send, "Any process signs and sends one request.", "assumed"},
      {"slurm.srun_message", &Costs::srun_message, "srun takes in one message from a node.", "assumed"},
      {"slurm.controller_rpc", &Costs::controller_rpc, "slurmctld serves one request.", traced},
      {"slurm.controller_node", &Costs::controller_node, "slurmctld allocates or lists one record.", "assumed"},
      {"slurm.sign_credential", &Costs::sign_credential, "slurmctld signs a step's credential.", traced},
      {"slurm.slurmd_rpc", &Costs::slurmd_rpc, "slurmd serves one request.", "assumed"},
      {"slurm.registration", &Costs::registration, "slurmd takes stock of its node in order to register.", "assumed"},
      {"slurm.stepd_start", &Costs::stepd_start, "slurmstepd starts.", traced},
      {"slurm.fork_task", &Costs::fork_task, "slurmstepd starts one task.", traced},
      {"slurm.stepd_finish", &Costs::stepd_finish, "slurmstepd cleans up after its last task.", traced},
      {"slurm.exit_gathering", &Costs::exit_gathering, "slurmstepd waits for more tasks to exit.", "Slurm's source"},
      {"slurm.exit_stagger_2003", &Costs::exit_stagger_2003,
       "If not 0: in a step of over 100 nodes, each pauses for up to this much a node before it reports exits, as in "
       "Slurm's early releases and in place of the pause of 22.05.",
       "3ms in those releases' source"},
      {"slurm.prolog", &Costs::prolog, "A configured Prolog runs.", "assumed"},
      {"slurm.epilog", &Costs::epilog, "A configured Epilog runs.", "assumed"},
  });
  return fields;
}

}  // namespace launchsim::slurm
