// Which rank runs where.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "models/core/ids.h"

namespace launchsim {

// A "node" here is a position in `hosts`.
class Layout {
 public:
  Layout(std::vector<HostId> hosts, std::vector<std::uint32_t> node_of_rank);

  const std::vector<HostId>& hosts() const { return hosts_; }
  std::uint32_t node_count() const { return static_cast<std::uint32_t>(hosts_.size()); }
  Rank rank_count() const { return static_cast<Rank>(node_of_rank_.size()); }
  std::uint32_t node_of(Rank rank) const { return node_of_rank_[rank]; }
  std::span<const Rank> ranks_on(std::uint32_t node) const {  // ascending
    return std::span(by_node_).subspan(starts_[node], starts_[node + 1] - starts_[node]);
  }

 private:
  std::vector<HostId> hosts_;
  std::vector<std::uint32_t> node_of_rank_;
  std::vector<Rank> by_node_;
  std::vector<std::uint32_t> starts_;
};

// Ascending numbers as "0-1,6".
std::string format_ranges(std::span<const std::uint32_t> numbers);

}  // namespace launchsim
