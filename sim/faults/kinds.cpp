#include "sim/faults/kinds.h"

#include <algorithm>

#include "sim/faults/added_kinds.h"

namespace launchsim {
namespace {

std::vector<FaultKind>& known_kinds() {
  using namespace faults;
  static std::vector<FaultKind> kinds{
      signal_kind(),         unkillable_kind(), start_kind(),          power_off_kind(),    power_on_kind(),
      node_failures_kind(),  cut_kind(),        heal_kind(),           partition_kind(),    flap_kind(),
      loss_kind(),           latency_kind(),    bandwidth_kind(),      reset_kind(),        drop_messages_kind(),
      delay_messages_kind(), slow_host_kind(),  exit_kind(),           abort_kind(),        out_of_memory_kind(),
      exec_error_kind(),     ssh_error_kind(),  heartbeat_loss_kind(), prolog_error_kind(), epilog_error_kind()};
  return kinds;
}

}  // namespace

std::vector<FaultKind> fault_kinds() { return known_kinds(); }

void add_fault_kind(FaultKind kind) {
  if (std::ranges::count(known_kinds(), kind.name, &FaultKind::name) != 0) {
    throw InputError("there already is a kind of fault called " + std::string(kind.name));
  }
  known_kinds().push_back(std::move(kind));
}

}  // namespace launchsim
