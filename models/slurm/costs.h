// Time that Slurm's processes spend on each piece of work.
#pragma once

#include <span>

#include "models/core/costs.h"

namespace launchsim::slurm {

struct Costs {
  Duration command_start = 5ms;
  Duration send = 100us;
  Duration srun_message = 50us;
  Duration controller_rpc = 200us;
  Duration controller_node = 1us;
  Duration sign_credential = 5ms;
  Duration slurmd_rpc = 300us;
  Duration registration = 10ms;
  Duration stepd_start = 20ms;
  Duration fork_task = 2ms;
  Duration stepd_finish = 3ms;
  Duration exit_gathering = 100ms;
  Duration exit_stagger_2003{};
  Duration prolog = 10ms;
  Duration epilog = 10ms;
};

std::span<const CostField<Costs>> cost_fields();

}  // namespace launchsim::slurm
