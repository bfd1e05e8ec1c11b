#include "models/slurm/mpi/plugins.h"

#include <array>

#include "models/core/errors.h"
#include "models/core/text.h"

namespace launchsim::slurm {

std::span<const CostField<MpiCosts>> mpi_cost_fields() {
  static constexpr auto fields = std::to_array<CostField<MpiCosts>>({
      {"slurm.pmi_request", &MpiCosts::pmi_request, "slurmstepd serving one PMI request.", "assumed"},
      {"slurm.pmi_entry", &MpiCosts::pmi_entry, "slurmstepd storing one entry of a pmi2 fence.", "assumed"},
      {"slurm.pmix_tcp_message", &MpiCosts::pmix_tcp_message, "The PMIx plugin sending one message over TCP.",
       "assumed"},
      {"slurm.pmix_ucx_message", &MpiCosts::pmix_ucx_message, "The PMIx plugin sending one message over UCX.",
       "assumed"},
  });
  return fields;
}

std::span<const Quirk> mpi_quirks() { return {}; }

SrunMpiFactory make_mpi_plugin(const MpiChoice& choice) {
  if (choice.name.empty() || choice.name == "none") return {};
  static constexpr std::array<std::string_view, 1> names = {"none"};
  throw InputError(unknown_name("MPI plugin", choice.name, names));
}

}  // namespace launchsim::slurm
