// CPU time that a rank spends in its libraries.
#pragma once

#include <span>

#include "models/core/costs.h"

namespace launchsim::rank {

struct Costs {
  Duration pmi_call = 5us;
  Duration pmix_init = 5ms;
  Duration pmix_get = 1us;
  Duration mpich_init = 30ms;
  Duration open_mpi_init = 220ms;
};

std::span<const CostField<Costs>> cost_fields();

}  // namespace launchsim::rank
