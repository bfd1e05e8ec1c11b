// Runs a World on SimGrid: its processes on actors, and its transfers on the max-min network model.
// SimGrid's clock and callbacks are global, so an operating-system process can do this only once: fork for more.
#pragma once

#include <memory>

#include "sim/world/backend.h"
#include "sim/world/cluster.h"

namespace launchsim {

// Whether each rank is an actor, or the actor of its node's daemons steps it. The events are the same.
enum class RankActors { each, packed };

std::unique_ptr<Backend> make_simgrid_backend(const Cluster& cluster, RankActors rank_actors);

}  // namespace launchsim
