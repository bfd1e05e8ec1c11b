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
FaultKind exec_error_kind();
FaultKind ssh_error_kind();
FaultKind heartbeat_loss_kind();
FaultKind prolog_error_kind();
FaultKind epilog_error_kind();

}  // namespace launchsim::faults
