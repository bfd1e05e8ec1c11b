// Time that mpirun, orted and ssh spend on their own work.
#pragma once

#include <span>

#include "models/core/costs.h"

namespace launchsim::orte {

struct Costs {
  Duration mpirun_start = 40ms;
  Duration orted_start = 50ms;
  Duration ssh_login = 30ms;
  Duration fork = 1ms;
  Duration message = 10us;
  Duration map_rank = 1us;
  Duration launch_setup = 5ms;
  Duration kill_setup = 2ms;
  Duration mpirun_finalize = 15ms;
  Duration orted_finalize = 6ms;
  Duration checkpoint = 1s;
};

std::span<const CostField<Costs>> cost_fields();

}  // namespace launchsim::orte
