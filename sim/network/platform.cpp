#include "sim/network/platform.h"

#include <algorithm>
#include <limits>

namespace launchsim {

Platform::Platform(const Cluster& cluster) {
  sg::NetZone* star = simgrid_api::star_zone("the cluster");
  for (const Hardware& hardware : cluster.hosts) {
    hosts_.push_back(
        simgrid_api::add_host(star, hardware.name, cluster.network.bandwidth, to_seconds(cluster.network.latency)));
  }
  star->seal();
}

Route Platform::route(HostId from, HostId to) {
  links_.clear();
  double latency = 0;
  host(from)->route_to(host(to), links_, &latency);
  double bandwidth = std::numeric_limits<double>::max();
  for (const sg::Link* link : links_) bandwidth = std::min(bandwidth, link->get_bandwidth());
  return {from_seconds(latency), bandwidth};
}

}  // namespace launchsim
