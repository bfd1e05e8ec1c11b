#include "models/slurm/placement/task_layout.h"

#include <algorithm>
#include <numeric>

namespace launchsim::slurm {
namespace {

using Counts = std::vector<std::uint32_t>;

// Goes round the nodes, giving each up to `group` tasks at a visit until it has its `limit`. Returns the tasks left.
template <class Give>
std::uint32_t deal_rounds(std::span<const std::uint32_t> limit, Counts& counts, std::uint32_t tasks,
                          std::uint32_t group, const Give& give) {
  Counts open(counts.size());
  std::iota(open.begin(), open.end(), 0);
  while (tasks > 0 && !open.empty()) {
    for (const std::uint32_t node : open) {
      const std::uint32_t room = limit[node] - std::min(limit[node], counts[node]);
      const std::uint32_t share = std::min({group - counts[node] % group, room, tasks});
      counts[node] += share;
      tasks -= share;
      give(node, share);
    }
    std::erase_if(open, [&](std::uint32_t node) { return counts[node] >= limit[node]; });
  }
  return tasks;
}

Counts count_tasks(std::span<const std::uint32_t> slots, std::uint32_t tasks, std::uint32_t group) {
  const auto count_only = [](std::uint32_t, std::uint32_t) {};
  Counts counts(slots.size());
  tasks = deal_rounds(Counts(slots.size(), 1), counts, tasks, 1, count_only);
  tasks = deal_rounds(slots, counts, tasks, group, count_only);
  const auto nodes = static_cast<std::uint32_t>(counts.size());
  for (std::uint32_t node = 0; node < nodes; ++node) counts[node] += tasks / nodes + (node < tasks % nodes ? 1 : 0);
  return counts;
}

}  // namespace

Layout lay_out_tasks(std::vector<HostId> hosts, std::span<const std::uint32_t> slots, std::uint32_t tasks,
                     Distribution distribution) {
  using Kind = Distribution::Kind;
  const std::uint32_t plane = distribution.kind == Kind::plane ? distribution.plane_size : 1;
  const bool consecutive = distribution.kind == Kind::block || distribution.kind == Kind::packed_block;
  const Counts counts = count_tasks(slots, tasks, distribution.kind == Kind::packed_block ? unlimited : plane);

  std::vector<std::uint32_t> node_of_rank;
  node_of_rank.reserve(tasks);
  Counts numbered(counts.size());
  deal_rounds(counts, numbered, tasks, consecutive ? unlimited : plane,
              [&](std::uint32_t node, std::uint32_t share) { node_of_rank.insert(node_of_rank.end(), share, node); });
  return {std::move(hosts), std::move(node_of_rank)};
}

}  // namespace launchsim::slurm
