#include "models/rank/costs.h"

#include <array>

namespace launchsim::rank {

std::span<const CostField<Costs>> cost_fields() {
  static constexpr auto fields = std::to_array<CostField<Costs>>({
      {"rank.pmi_call", &Costs::pmi_call, "A client's share of one request to its PMI or PMIx server.", "assumed"},
      {"rank.pmix_init", &Costs::pmix_init, "PMIx_Init: loading components and reading the job's facts.", "assumed"},
      {"rank.pmix_get", &Costs::pmix_get, "Reading one value from libpmix's shared memory.", "assumed"},
      {"rank.mpich_init", &Costs::mpich_init, "MPICH's MPI_Init, apart from its PMI calls.", "assumed"},
      {"rank.open_mpi_init", &Costs::open_mpi_init, "Open MPI's MPI_Init, apart from its PMIx calls.", "assumed"},
  });
  return fields;
}

}  // namespace launchsim::rank
