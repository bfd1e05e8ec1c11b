// Runs a World on SimGrid: its processes on actors, and its transfers on the max-min network model.
// SimGrid's engine is global, so an operating-system process has one backend at a time.
#pragma once

#include <memory>

#include "sim/world/backend.h"
#include "sim/world/cluster.h"

namespace launchsim {

// Whether each rank is an actor, or the actor of its node's daemons steps it, or one actor steps every process.
// The events are the same.
enum class RankActors { each, packed, shared };

std::unique_ptr<Backend> make_simgrid_backend(const Cluster& cluster, RankActors rank_actors);

}  // namespace launchsim
