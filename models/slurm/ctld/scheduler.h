// The main scheduler: first come, first served within each partition (job_scheduler.c).
#pragma once

#include <functional>

#include "models/slurm/ctld/controller.h"
#include "models/slurm/placement/node_selection.h"

namespace launchsim::slurm {

// Looks at default_queue_depth jobs, or at all of them.
void schedule(Controller& ctld, bool whole_queue = false);
// A pass at the next tick, and no sooner than batch_sched_delay after the last.
void queue_schedule(Controller& ctld);
// Keeps the run going until the job may start.
void await_eligibility(Controller& ctld, const Job& job);

// Why the job cannot be considered, whatever is free. Sets its reason.
Error obstacle_to(Controller& ctld, Job& job);
Error partition_limit_broken(const Controller& ctld, const JobRequest& request, const PartitionConfig& partition,
                             Duration time_limit);

enum class Horizon : std::uint8_t {
  now,
  when_idle,  // once the nodes that take jobs are free
  ever,       // once all are up as well
};
using NodeFilter = std::function<bool(NodeIndex)>;

std::optional<std::vector<Offer>> find_nodes(const Controller& ctld, const Job& job, Horizon horizon,
                                             const NodeFilter& allowed = {});

// Starts it if nodes are free, and otherwise says why not.
Error try_to_start(Controller& ctld, Job& job, const NodeFilter& allowed = {});

}  // namespace launchsim::slurm
