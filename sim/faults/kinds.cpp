#include "sim/faults/kinds.h"

namespace launchsim {

std::vector<FaultKind> fault_kinds() {
  using namespace faults;
  return {signal_kind(),         unkillable_kind(),   start_kind(),       power_off_kind(),  power_on_kind(),
          node_failures_kind(),  cut_kind(),          heal_kind(),        exec_error_kind(), ssh_error_kind(),
          heartbeat_loss_kind(), prolog_error_kind(), epilog_error_kind()};
}

}  // namespace launchsim
