#include "models/slurm/rpc/route.h"

#include <algorithm>
#include <map>
#include <span>

namespace launchsim::slurm {
namespace {

// Greedy, not even: each visit to a run gives it `width` more hosts, so the first runs are the longest.
std::vector<std::uint32_t> run_lengths(std::uint32_t hosts, std::uint32_t width) {
  std::vector<std::uint32_t> lengths;
  for (std::uint32_t left = hosts, slot = 0; left > 0; slot = (slot + 1) % width) {
    const bool is_new = slot == lengths.size();
    if (is_new && left <= width - slot) {
      lengths.insert(lengths.end(), left, 1);
      break;
    }
    const std::uint32_t taken = left <= width ? left : width + (is_new ? 1 : 0);
    if (is_new) lengths.push_back(0);
    lengths[slot] += taken;
    left -= taken;
  }
  return lengths;
}

std::vector<HostRun> split_by_width(const Config& config, const HostRun& targets) {
  std::vector<HostRun> runs;
  std::uint32_t offset = 0;
  for (const std::uint32_t length : run_lengths(targets.count, config.tree_width)) {
    runs.push_back(targets.part(offset, length));
    offset += length;
  }
  return runs;
}

// From the top switch down to the leaf.
using SwitchPath = std::vector<SwitchIndex>;

SwitchPath path_to(const Config& config, SwitchIndex leaf) {
  SwitchPath path;
  for (SwitchIndex at = leaf; at != no_switch; at = config.switches[at].parent) path.push_back(at);
  std::ranges::reverse(path);
  return path;
}

// route/topology: a run for each child of the lowest switch that has all of a tree's targets under it. Targets that
// share one leaf are split by width, and those with no such child are sent to directly.
std::vector<HostRun> split_by_switch(const Config& config, const HostRun& targets) {
  std::map<SwitchIndex, std::vector<HostId>> by_leaf;
  for (const HostId host : std::span(*targets.list).subspan(targets.first, targets.count)) {
    by_leaf[config.nodes[config.node_on(host)].leaf].push_back(host);
  }
  if (by_leaf.size() == 1 && !by_leaf.contains(no_switch)) return split_by_width(config, targets);

  std::map<SwitchIndex, SwitchPath> shared;  // by top switch
  for (const auto& [leaf, hosts] : by_leaf) {
    if (leaf == no_switch) continue;
    const SwitchPath path = path_to(config, leaf);
    SwitchPath& common = shared.try_emplace(path.front(), path).first->second;
    common.erase(std::ranges::mismatch(common, path).in1, common.end());
  }
  std::map<SwitchIndex, std::vector<HostId>> by_child;
  for (const auto& [leaf, hosts] : by_leaf) {
    const SwitchPath path = path_to(config, leaf);
    const std::size_t depth = path.empty() ? 0 : shared.at(path.front()).size();
    std::vector<HostId>& run = by_child[depth < path.size() ? path[depth] : no_switch];
    run.insert(run.end(), hosts.begin(), hosts.end());
  }
  std::vector<HostRun> runs;
  for (auto& [child, hosts] : by_child) {
    std::ranges::sort(hosts, {}, [&](HostId host) { return config.node_on(host); });
    const HostRun run = HostRun::of(std::move(hosts));
    if (child != no_switch) runs.push_back(run);
    for (std::uint32_t at = 0; child == no_switch && at < run.count; ++at) runs.push_back(run.part(at, 1));
  }
  return runs;
}

}  // namespace

std::vector<HostRun> split_targets(const Config& config, const HostRun& targets) {
  return config.route_by_topology ? split_by_switch(config, targets) : split_by_width(config, targets);
}

}  // namespace launchsim::slurm
