// The machines and the network that a run takes place on.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "models/core/context.h"

namespace launchsim {

using SwitchId = std::uint32_t;  // position in NetworkSpec::switches
inline constexpr SwitchId no_switch = std::numeric_limits<SwitchId>::max();

// A switch that traffic cannot go round. Those without a parent, and hosts without a switch, meet in a core that
// never fails.
struct Switch {
  std::string name;
  SwitchId parent = no_switch;
};

enum class Topology : std::uint8_t { tree, star, fat_tree, dragonfly, torus, platform };

// Rows of numbers, as in SimGrid's topo_parameters.
using Shape = std::vector<std::vector<unsigned>>;

struct NetworkSpec {
  double bandwidth = 1.25e9;  // bytes a second, each way, of a host's link to the switch
  Duration latency = 20us;    // of that link; a route has two
  int tcp_retries2 = 15;

  Topology topology = Topology::tree;  // a tree without switches is a star
  Shape shape;                         // of a fat tree, dragonfly or torus
  std::string platform_file;           // SimGrid XML
  double oversubscription = 1;         // a tree's uplink carries the bandwidth of the hosts below it, divided by this
  std::vector<Switch> switches;
  std::vector<SwitchId> switch_of_host;  // by HostId; may stop short

  SwitchId switch_of(HostId host) const {
    return index_of(host) < switch_of_host.size() ? switch_of_host[index_of(host)] : no_switch;
  }
  bool behind(HostId host, SwitchId id) const {
    SwitchId above = switch_of(host);
    while (above != no_switch && above != id) above = switches[above].parent;
    return above == id;
  }
};

struct Cluster {
  std::vector<Hardware> hosts;  // by HostId: compute nodes, login and controllers
  NetworkSpec network;
};

}  // namespace launchsim
