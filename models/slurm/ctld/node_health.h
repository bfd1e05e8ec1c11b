// Whether nodes are alive and fit for jobs (node_mgr.c).
#pragma once

#include "models/slurm/ctld/controller.h"

namespace launchsim::slurm {

inline constexpr std::string_view silence_reason = "Not responding";

void node_responded(Controller& ctld, NodeIndex index);
void node_was_silent(Controller& ctld, NodeIndex index, Time asked);
void drain_node(Controller& ctld, NodeIndex index, std::string_view reason);
// Also fails, requeues or shrinks the jobs on it.
void set_node_down(Controller& ctld, NodeIndex index, std::string_view reason);
void return_node_to_service(Controller& ctld, NodeIndex index);

// Empty if the hardware is all that the configuration promises.
std::string hardware_shortfall(const Controller& ctld, NodeIndex node);
void register_node(Controller& ctld, NodeIndex index, const msg::Registration& registration);

Error update_nodes(Controller& ctld, const msg::UpdateNode& update);

}  // namespace launchsim::slurm
