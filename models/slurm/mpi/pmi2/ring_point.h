// One node of the tree that closes PMI-2's ring. It is a heap of the nodes, without srun. A node's slots are its
// ranks and then its children, so ring positions run depth-first and need not equal ranks.
#pragma once

#include "models/slurm/mpi/pmi2/messages.h"
#include "models/slurm/mpi/pmi2/plugin.h"

namespace launchsim::slurm::pmi2 {

class RingPoint {
 public:
  using Send = std::function<void(std::uint32_t node, TreeMessage::Body)>;

  RingPoint(const Step& step, std::uint32_t node, pmi::Server& server, Send send);

  void from_rank(const pmi::Asker& asker, const pmi::RingSpan& span);
  void from_child(const RingUp& up) { fill(askers_.size() + up.node - first_child_, up.span); }
  void from_parent(const pmi::RingSpan& around);
  std::optional<Wait> wait(const Layout& layout) const;

 private:
  void fill(std::size_t slot, const pmi::RingSpan& span);

  pmi::Server& server_;
  Send send_;
  std::uint32_t node_;
  std::uint32_t parent_;
  std::uint32_t first_child_;
  std::vector<pmi::Asker> askers_;
  std::vector<pmi::RingSpan> slots_;
  std::vector<bool> filled_;
  std::size_t filled_count_ = 0;
};

}  // namespace launchsim::slurm::pmi2
