#include "models/orte/radix_tree.h"

#include <algorithm>

namespace launchsim::orte {

RadixTree::RadixTree(std::uint32_t radix, Vpid size) : radix_(radix), size_(size), level_starts_{0, 1} {
  for (std::uint64_t width = radix; level_starts_.back() < size; width *= radix) {
    level_starts_.push_back(level_starts_.back() + width);
  }
}

std::size_t RadixTree::level_of(Vpid daemon) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(level_starts_, daemon) - level_starts_.begin()) - 1;
}

Vpid RadixTree::parent(Vpid daemon) const {
  if (daemon == hnp || daemon >= size_) return hnp;
  const std::size_t level = level_of(daemon);
  return static_cast<Vpid>(level_starts_[level - 1] + (daemon - level_starts_[level]) % width_of(level - 1));
}

std::vector<Vpid> RadixTree::children(Vpid daemon) const {
  std::vector<Vpid> found;
  if (daemon >= size_) return found;
  const std::uint64_t width = width_of(level_of(daemon));
  for (std::uint64_t child = daemon + width; child < size_ && found.size() < radix_; child += width) {
    found.push_back(static_cast<Vpid>(child));
  }
  return found;
}

std::optional<Vpid> RadixTree::child_towards(Vpid from, Vpid target) const {
  while (target > from) {
    const Vpid above = parent(target);
    if (above == from) return target;
    target = above;
  }
  return std::nullopt;
}

}  // namespace launchsim::orte
