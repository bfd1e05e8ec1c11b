#include "models/slurm/rpc/route.h"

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

}  // namespace

std::vector<HostRun> split_targets(const Config& config, const HostRun& targets) {
  std::vector<HostRun> runs;
  std::uint32_t offset = 0;
  for (const std::uint32_t length : run_lengths(targets.count, config.tree_width)) {
    runs.push_back(targets.part(offset, length));
    offset += length;
  }
  return runs;
}

}  // namespace launchsim::slurm
