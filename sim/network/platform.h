// The cluster as SimGrid hosts and links. They stay on for the whole run: the World decides what gets through.
#pragma once

#include <optional>
#include <vector>

#include "sim/network/simgrid_versions.h"
#include "sim/world/backend.h"
#include "sim/world/cluster.h"

namespace launchsim {

class Platform {
 public:
  explicit Platform(const Cluster& cluster);

  sg::Host* host(HostId id) const { return hosts_[index_of(id)]; }
  // A login or controller host does when the network has no port left for it. SimGrid has no route between the two.
  bool share_port(HostId a, HostId b) const { return host(a) == host(b); }
  Route route(HostId from, HostId to);

 private:
  Route look_up(HostId from, HostId to);

  const NetworkSpec& network_;
  std::vector<sg::Host*> hosts_;
  std::vector<std::optional<Route>> routes_;  // by both hosts, in a small cluster
  std::vector<sg::Link*> links_;              // kept to spare an allocation for each route
};

// With numbers by value.
std::vector<sg::Host*> hosts_by_name(const sg::Engine& engine);

}  // namespace launchsim
