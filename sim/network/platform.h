// The cluster as SimGrid hosts and links. They stay on for the whole run: the World decides what gets through.
#pragma once

#include <vector>

#include "sim/network/simgrid_versions.h"
#include "sim/world/backend.h"
#include "sim/world/cluster.h"

namespace launchsim {

class Platform {
 public:
  explicit Platform(const Cluster& cluster);

  sg::Host* host(HostId id) const { return hosts_[index_of(id)]; }
  Route route(HostId from, HostId to);

 private:
  std::vector<sg::Host*> hosts_;
  std::vector<sg::Link*> links_;  // kept to spare an allocation for each route
};

}  // namespace launchsim
