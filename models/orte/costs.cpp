#include "models/orte/costs.h"

namespace launchsim::orte {

std::span<const CostField<Costs>> cost_fields() {
  constexpr std::string_view one_node = "a share of the recorded 61 ms of `mpirun true` on one node";
  constexpr std::string_view two_nodes = "a share of the recorded 100 ms that a second node adds";
  static constexpr CostField<Costs> fields[] = {
      {"orte.mpirun_start", &Costs::mpirun_start, "mpirun loads its components.", one_node},
      {"orte.orted_start", &Costs::orted_start, "orted loads its components.", two_nodes},
      {"orte.ssh_login", &Costs::ssh_login, "The agent logs in. Real ssh takes longer than the recorded script.",
       two_nodes},
      {"orte.fork", &Costs::fork, "A daemon forks a rank or an agent.", "assumed"},
      {"orte.message", &Costs::message, "A daemon sends or relays a message.", "assumed"},
      {"orte.map_rank", &Costs::map_rank, "mpirun places one rank.", "assumed"},
      {"orte.launch_setup", &Costs::launch_setup, "From the launch message to the first fork.", "assumed"},
      {"orte.kill_setup", &Costs::kill_setup, "From the decision to halt or to kill ranks, until it is acted on.",
       "assumed"},
      {"orte.mpirun_finalize", &Costs::mpirun_finalize, "From closing its connections to mpirun's exit.", one_node},
      {"orte.orted_finalize", &Costs::orted_finalize, "The same for orted.", "assumed"},
      {"orte.checkpoint", &Costs::checkpoint, "A node writes the images of its stopped ranks.", "assumed"},
  };
  return fields;
}

}  // namespace launchsim::orte
