// The books of which job holds what on each node. A `place` is a position in the job's allocation.
#pragma once

#include "models/slurm/ctld/controller.h"

namespace launchsim::slurm {

// Zero unless memory is a consumable resource.
Bytes memory_needed(const Controller& ctld, const Job& job, std::size_t in_partition, const NodeConfig& node,
                    std::uint32_t cpus);

NodeIndex node_at(const Controller& ctld, const Job& job, std::size_t place);

// A job is on a node from its start until its clean-up there ends. It holds CPUs only while it runs.
void enter_node(Controller& ctld, const Job& job, std::size_t place);
void leave_node(Controller& ctld, const Job& job, std::size_t place);
void hold_cpus(Controller& ctld, const Job& job, std::size_t place);
void release_cpus(Controller& ctld, const Job& job, std::size_t place);

}  // namespace launchsim::slurm
