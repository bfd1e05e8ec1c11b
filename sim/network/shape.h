// The dimensions of fat trees, dragonflies and tori.
#pragma once

#include <string_view>

#include "sim/world/cluster.h"

namespace launchsim {

// In the syntax of SimGrid's topo_parameters. Throws InputError for any shape that SimGrid could not build or route,
// and for one that is past the limits or has fewer ports than `nodes`.
Shape parse_shape(Topology topology, std::string_view text, std::size_t nodes);

// An even shape with at least this many ports. Throws InputError if that is past the limits.
Shape shape_for(Topology topology, std::size_t ports);

// Names the switches that hosts plug into: leaf0, leaf1, ... of a fat tree and router0, ... of a dragonfly.
void name_edge_switches(NetworkSpec& network, std::size_t hosts);

}  // namespace launchsim
