#include "models/slurm/mpi/pmi2/ring_point.h"

#include <algorithm>

namespace launchsim::slurm::pmi2 {

RingPoint::RingPoint(const Step& step, std::uint32_t node, pmi::Server& server, Send send)
    : server_(server),
      send_(std::move(send)),
      node_(node),
      parent_(node == 0 ? 0 : (node - 1) / step.ring_width),
      askers_(step.layout().ranks_on(node).size()) {
  const auto first_child_of = [&](std::uint64_t parent) {
    return static_cast<std::uint32_t>(
        std::min<std::uint64_t>(parent * step.ring_width + 1, step.layout().node_count()));
  };
  first_child_ = first_child_of(node);
  slots_.resize(askers_.size() + first_child_of(node + 1) - first_child_);
  filled_.resize(slots_.size());
}

void RingPoint::from_rank(const pmi::Asker& asker, const pmi::RingSpan& span) {
  askers_[asker.local] = asker;
  fill(asker.local, span);
}

void RingPoint::fill(std::size_t slot, const pmi::RingSpan& span) {
  if (filled_[slot]) return;
  filled_[slot] = true;
  slots_[slot] = span;
  if (++filled_count_ < slots_.size()) return;

  if (node_ == 0) return from_parent({0, slots_.back().right, slots_.front().left});
  pmi::RingSpan whole{0, slots_.front().left, slots_.back().right};
  for (const pmi::RingSpan& each : slots_) whole.count += each.count;
  send_(parent_, RingUp{node_, whole});
}

void RingPoint::from_parent(const pmi::RingSpan& around) {
  if (filled_count_ < slots_.size()) return;
  std::uint32_t position = around.count;
  for (std::size_t slot = 0; slot < slots_.size(); position += slots_[slot++].count) {
    const std::string& left = slot == 0 ? around.left : slots_[slot - 1].right;
    const std::string& right = slot + 1 == slots_.size() ? around.right : slots_[slot + 1].left;
    if (slot < askers_.size()) {
      server_.answer(
          askers_[slot],
          {pmi::Command::ring, pmi::rc::success, {.key = left, .value = right, .number = std::to_string(position)}});
    } else {
      send_(first_child_ + static_cast<std::uint32_t>(slot - askers_.size()), RingDown{{position, left, right}});
    }
  }
  filled_.assign(slots_.size(), false);
  filled_count_ = 0;
}

std::optional<Wait> RingPoint::wait(const Layout& layout) const {
  if (filled_count_ == 0) return std::nullopt;
  Wait wait{.what = "the ring exchange", .peer = "slurmstepd"};
  for (std::uint32_t slot = 0; slot < slots_.size(); ++slot) {
    if (filled_[slot]) continue;
    if (slot < askers_.size()) {
      wait.processes.push_back(server_.process(slot));
    } else {
      wait.hosts.push_back(layout.hosts()[first_child_ + slot - askers_.size()]);
    }
  }
  if (filled_count_ == slots_.size()) wait.hosts.push_back(layout.hosts()[parent_]);
  return wait;
}

}  // namespace launchsim::slurm::pmi2
