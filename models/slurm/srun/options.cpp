#include "models/slurm/srun/options.h"

#include <algorithm>

#include "models/core/executable.h"

namespace launchsim::slurm {

StepRequest step_within(const SrunOptions& options, const Allocation& allocation, const Environment& inherited,
                        bool own_allocation) {
  StepRequest step = options.step;
  step.name = options.job.name;
  step.no_kill = options.job.no_kill;
  step.exact |= options.job.exclusive && !own_allocation;
  if (!own_allocation) step.time_limit = options.job.time_limit.value_or(never);

  Shape& shape = step.shape = options.job.shape;
  step.exact |= shape.cpus_per_task > 0;
  if (shape.tasks == 0 && shape.tasks_per_node == 0) shape.tasks = number_in(inherited, "SLURM_NTASKS").value_or(0);
  if (shape.tasks_per_node == 0) shape.tasks_per_node = number_in(inherited, "SLURM_NTASKS_PER_NODE").value_or(0);
  shape.overcommit |= number_in(inherited, "SLURM_OVERCOMMIT").has_value();

  const auto usable = static_cast<std::uint32_t>(std::ranges::count_if(
      allocation.hosts, [&](HostId host) { return !std::ranges::binary_search(shape.excluded, host); }));
  if (own_allocation || (shape.min_nodes == 0 && shape.required.empty())) shape.min_nodes = shape.max_nodes = usable;
  shape.min_nodes = std::max({shape.min_nodes, static_cast<std::uint32_t>(shape.required.size()), 1U});
  shape.max_nodes = std::max(shape.min_nodes, std::min(shape.max_nodes, usable));

  if (shape.tasks == 0 && shape.tasks_per_node > 0) shape.tasks = shape.max_nodes * shape.tasks_per_node;
  if (shape.tasks == 0 && shape.cpus_per_task > 0 && own_allocation) {
    for (const std::uint32_t cpus : allocation.cpus) shape.tasks += std::max(cpus / shape.cpus_per_task, 1U);
  }
  if (shape.tasks == 0) shape.tasks = shape.max_nodes;
  shape.min_nodes = std::min(shape.min_nodes, shape.tasks);
  shape.max_nodes = std::min(shape.max_nodes, shape.tasks);
  return step;
}

}  // namespace launchsim::slurm
