// Turns resource descriptions into hardware, racks, file servers and front ends.
#pragma once

#include <deque>

#include "sim/launchers/hosts.h"
#include "sim/scenario/resource_form.h"

namespace launchsim {

struct NodeGroup {
  std::vector<HostId> nodes;
  WrittenResource written;
  bool gives_cpus = false;
  bool gives_memory = false;
};

// A custom node overrides its group, and a group the cluster. Throws InputError.
void apply_resources(const WrittenResource& cluster, const std::deque<NodeGroup>& groups, Hosts& hosts);
// Once every host and switch is known. Throws InputError.
void wire_resources(Hosts& hosts);

}  // namespace launchsim
