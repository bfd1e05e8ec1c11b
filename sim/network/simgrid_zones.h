// Building zones, hosts and links, which differs between SimGrid 3.32, 3.36 and 4.x.
#pragma once

#include <string>
#include <vector>

#include <simgrid/kernel/routing/NetPoint.hpp>

#include "sim/network/simgrid_versions.h"
#include "sim/world/cluster.h"

namespace launchsim::simgrid_api {

inline constexpr double unused_flops = 1e9;

inline sg::NetZone* star_zone(const std::string& name, sg::NetZone* parent) {
#if SIMGRID_VERSION >= 40000
  return (parent != nullptr ? parent : sg::Engine::get_instance()->get_netzone_root())->add_netzone_star(name);
#else
  sg::NetZone* zone = sg::create_star_zone(name);
  return parent != nullptr ? zone->set_parent(parent) : zone;
#endif
}

inline sg::Host* new_host(sg::NetZone* zone, const std::string& name) {
#if SIMGRID_VERSION >= 40000
  return zone->add_host(name, unused_flops);
#else
  return zone->create_host(name, unused_flops);
#endif
}

inline sg::LinkInRoute uplink(sg::NetZone* star, const std::string& name, double bandwidth, double latency) {
#if SIMGRID_VERSION >= 40000
  const sg::Link* link = star->add_split_duplex_link(name, bandwidth)->set_latency(latency);
#else
  const sg::Link* link = star->create_split_duplex_link(name, bandwidth)->set_latency(latency);
#endif
  return {link, sg::LinkInRoute::Direction::UP};
}

inline void join_star(sg::NetZone* star, sg::Host* host, const sg::LinkInRoute& link) {
#if SIMGRID_VERSION >= 33500
  star->add_route(host, nullptr, {link}, true);
#else
  star->add_route(host->get_netpoint(), nullptr, nullptr, nullptr, {link}, true);
#endif
}

using NetPoint = simgrid::kernel::routing::NetPoint;

inline NetPoint* new_router(sg::NetZone* zone, const std::string& name) {
#if SIMGRID_VERSION >= 40000
  return zone->add_router(name);
#else
  return zone->create_router(name);
#endif
}

inline void join_star(sg::NetZone* star, sg::NetZone* inner, NetPoint* gateway,
                      const std::vector<sg::LinkInRoute>& links) {
#if SIMGRID_VERSION >= 33500
  inner->set_gateway(gateway);
  star->add_route(inner, nullptr, links, true);
#else
  star->add_route(inner->get_netpoint(), nullptr, gateway, nullptr, links, true);
#endif
}

// A fat tree, dragonfly or torus. Returns a host for each of its ports, in order.
inline std::vector<sg::Host*> regular_zone(const NetworkSpec& network) {
  const Shape& shape = network.shape;
  const double latency = to_seconds(network.latency);
  constexpr auto duplex = sg::Link::SharingPolicy::SPLITDUPLEX;
  const auto row = [&](std::size_t at) { return std::pair(shape[at][0], shape[at][1]); };
  const std::vector<unsigned long> sides(shape[0].begin(), shape[0].end());
  std::vector<sg::Host*> ports;
  const auto add_port = [&ports](sg::NetZone* zone, const std::vector<unsigned long>&, unsigned long id) {
    return ports.emplace_back(new_host(zone, "port " + std::to_string(id)));
  };
#if SIMGRID_VERSION >= 40000
  sg::NetZone* root = sg::Engine::get_instance()->get_netzone_root();
  sg::NetZone* zone = network.topology == Topology::fat_tree
                          ? root->add_netzone_fatTree("fabric", shape[0][0], shape[1], shape[2], shape[3],
                                                      network.bandwidth, latency, duplex)
                      : network.topology == Topology::dragonfly
                          ? root->add_netzone_dragonfly("fabric", row(0), row(1), row(2), shape[3][0],
                                                        network.bandwidth, latency, duplex)
                          : root->add_netzone_torus("fabric", sides, network.bandwidth, latency, duplex);
  zone->set_host_cb(add_port);
#else
  const std::function<sg::ClusterCallbacks::ClusterNetPointCb> add_point = [&](auto* zone, auto& place, auto id) {
    return std::pair<NetPoint*, NetPoint*>(add_port(zone, place, id)->get_netpoint(), nullptr);
  };
  const sg::ClusterCallbacks callbacks(add_point);
  sg::NetZone* zone =
      network.topology == Topology::fat_tree
          ? sg::create_fatTree_zone("fabric", nullptr, {shape[0][0], shape[1], shape[2], shape[3]}, callbacks,
                                    network.bandwidth, latency, duplex)
      : network.topology == Topology::dragonfly
          ? sg::create_dragonfly_zone("fabric", nullptr, {row(0), row(1), row(2), shape[3][0]}, callbacks,
                                      network.bandwidth, latency, duplex)
          : sg::create_torus_zone("fabric", nullptr, sides, callbacks, network.bandwidth, latency, duplex);
#endif
  zone->seal();
  return ports;
}

}  // namespace launchsim::simgrid_api
