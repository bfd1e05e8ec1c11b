// The tree that daemons route through and are launched along (routed/radix). It is never repaired.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace launchsim::orte {

using Vpid = std::uint32_t;     // a daemon's number
inline constexpr Vpid hnp = 0;  // mpirun, the head node process

// Level L holds radix^L daemons in order, and deals the next level out among them. Daemons from `size` on joined a
// running job, and are children of mpirun.
class RadixTree {
 public:
  RadixTree(std::uint32_t radix, Vpid size);

  Vpid parent(Vpid daemon) const;
  std::vector<Vpid> children(Vpid daemon) const;  // those below `size`
  // The child of `from` whose subtree holds `target`.
  std::optional<Vpid> child_towards(Vpid from, Vpid target) const;

 private:
  std::size_t level_of(Vpid daemon) const;
  std::uint64_t width_of(std::size_t level) const { return level_starts_[level + 1] - level_starts_[level]; }

  std::uint32_t radix_;
  Vpid size_;
  std::vector<std::uint64_t> level_starts_;
};

}  // namespace launchsim::orte
