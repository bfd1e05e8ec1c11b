#include "sim/faults/kinds.h"

namespace launchsim {

std::vector<FaultKind> fault_kinds() {
  using namespace faults;
  return {signal_kind(),         unkillable_kind(), start_kind(),          power_off_kind(),    power_on_kind(),
          node_failures_kind(),  cut_kind(),        heal_kind(),           partition_kind(),    flap_kind(),
          loss_kind(),           latency_kind(),    bandwidth_kind(),      reset_kind(),        drop_messages_kind(),
          delay_messages_kind(), slow_host_kind(),  exit_kind(),           abort_kind(),        out_of_memory_kind(),
          exec_error_kind(),     ssh_error_kind(),  heartbeat_loss_kind(), prolog_error_kind(), epilog_error_kind()};
}

}  // namespace launchsim
