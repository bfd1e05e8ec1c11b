#pragma once

#include "sim/faults/fault.h"

namespace launchsim::faults {

FaultKind signal_kind();
FaultKind unkillable_kind();
FaultKind start_kind();
FaultKind power_off_kind();
FaultKind power_on_kind();
FaultKind node_failures_kind();
FaultKind cut_kind();
FaultKind heal_kind();
FaultKind partition_kind();
FaultKind flap_kind();
FaultKind loss_kind();
FaultKind latency_kind();
FaultKind bandwidth_kind();
FaultKind reset_kind();
FaultKind drop_messages_kind();
FaultKind delay_messages_kind();
FaultKind slow_host_kind();
FaultKind exit_kind();
FaultKind abort_kind();
FaultKind out_of_memory_kind();
FaultKind exec_error_kind();
FaultKind ssh_error_kind();
FaultKind heartbeat_loss_kind();
FaultKind prolog_error_kind();
FaultKind epilog_error_kind();

}  // namespace launchsim::faults
