// One member of the fence tree, which gathers from its children. Member 0 is srun, and member n is node n - 1.
#pragma once

#include <utility>

#include "models/core/reverse_tree.h"
#include "models/slurm/mpi/pmi2/messages.h"
#include "models/slurm/mpi/pmi2/plugin.h"

namespace launchsim::slurm::pmi2 {

class FencePoint {
 public:
  FencePoint(const Step& step, std::uint32_t member);

  std::optional<std::uint32_t> parent_node() const;  // nothing if the parent is srun
  std::uint32_t sequence() const { return sequence_; }

  void add_local(const std::shared_ptr<const pmi::Batch>& puts);
  void add_child(const FenceUp& up);  // drops a repeated or misnumbered one
  bool whole() const { return gathered_.nodes == nodes_; }
  Gathered take();  // and moves on to the next fence

  // Nothing unless a fence has begun here and a child is missing.
  std::optional<Wait> wait(const Layout& layout) const;

 private:
  TreePosition tree_;
  std::uint32_t nodes_;
  std::vector<std::uint32_t> last_heard_;  // by child
  std::uint32_t sequence_ = 1;
  Gathered gathered_;
};

}  // namespace launchsim::slurm::pmi2
