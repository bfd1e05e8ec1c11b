// One request to many slurmds over the forwarding tree (forward.c).
#pragma once

#include <functional>
#include <vector>

#include "models/slurm/rpc/caller.h"

namespace launchsim::slurm {

// Called once, when every target has answered or been given up on.
using OnResults = std::function<void(std::vector<NodeResult>)>;

// `timeout` is the time allowed to one node; zero means MessageTimeout.
void send_by_tree(Caller& caller, const HostRun& targets, Message request, Duration timeout, OnResults done);

// A slurmd's share of someone else's tree.
void forward_down_tree(Caller& caller, const msg::Forward& forward, OnResults done);

}  // namespace launchsim::slurm
