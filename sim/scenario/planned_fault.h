// One entry of a scenario's `faults`.
#pragma once

#include <memory>
#include <string>

#include "sim/faults/fault.h"
#include "sim/scenario/trigger.h"

namespace launchsim {

struct PlannedFault {
  std::string name;
  std::string_view kind;
  std::string summary;  // "power_off, hosts n3"
  Trigger trigger;
  std::unique_ptr<Fault> fault;

  // Which keys it takes depends on its `kind`.
  Form form(const Nameable& names);
};

}  // namespace launchsim
