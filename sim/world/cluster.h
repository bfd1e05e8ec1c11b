// The machines and the network that a run takes place on.
#pragma once

#include <cstdint>
#include <vector>

#include "models/core/context.h"

namespace launchsim {

struct NetworkSpec {
  double bandwidth = 1.25e9;  // bytes a second, each way, of a host's link to the switch
  Duration latency = 20us;    // of that link; a route has two
  int tcp_retries2 = 15;
};

struct Cluster {
  std::vector<Hardware> hosts;  // by HostId: compute nodes, login and controllers
  NetworkSpec network;
};

}  // namespace launchsim
