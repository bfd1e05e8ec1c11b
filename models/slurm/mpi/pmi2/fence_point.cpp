#include "models/slurm/mpi/pmi2/fence_point.h"

#include <algorithm>

namespace launchsim::slurm::pmi2 {

FencePoint::FencePoint(const Step& step, std::uint32_t member)
    : tree_(depth_first_position(member, step.layout().node_count() + 1, step.tree_width)),
      nodes_(tree_.descendants + (member == 0 ? 0 : 1)),
      last_heard_(tree_.children.size()) {}

std::optional<std::uint32_t> FencePoint::parent_node() const {
  const std::uint32_t parent = tree_.parent.value_or(0);
  return parent == 0 ? std::nullopt : std::optional(parent - 1);
}

void FencePoint::add_local(const std::shared_ptr<const pmi::Batch>& puts) {
  gathered_.add(puts ? Gathered{{puts}, 1, puts->size(), puts->wire_size()} : Gathered{.nodes = 1});
}

void FencePoint::add_child(const FenceUp& up) {
  const auto child = std::ranges::lower_bound(tree_.children, up.node + 1) - tree_.children.begin();
  if (up.sequence != sequence_ || std::exchange(last_heard_.at(child), sequence_) == sequence_) return;
  gathered_.add(up.puts);
}

Gathered FencePoint::take() {
  ++sequence_;
  return std::exchange(gathered_, {});
}

std::optional<Wait> FencePoint::wait(const Layout& layout) const {
  Wait wait{.what = "the fence", .peer = "slurmstepd"};
  for (std::size_t child = 0; child < tree_.children.size(); ++child) {
    if (last_heard_[child] != sequence_) wait.hosts.push_back(layout.hosts()[tree_.children[child] - 1]);
  }
  return gathered_.nodes == 0 || wait.hosts.empty() ? std::nullopt : std::optional(wait);
}

}  // namespace launchsim::slurm::pmi2
