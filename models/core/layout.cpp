#include "models/core/layout.h"

#include <numeric>

namespace launchsim {

Layout::Layout(std::vector<HostId> hosts, std::vector<std::uint32_t> node_of_rank)
    : hosts_(std::move(hosts)),
      node_of_rank_(std::move(node_of_rank)),
      by_node_(node_of_rank_.size()),
      starts_(hosts_.size() + 1) {
  for (const std::uint32_t node : node_of_rank_) ++starts_.at(node + 1);
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  std::vector<std::uint32_t> next = starts_;
  for (Rank rank = 0; rank < rank_count(); ++rank) by_node_[next[node_of_rank_[rank]]++] = rank;
}

std::string format_ranges(std::span<const std::uint32_t> numbers) {
  std::string text;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    if (!text.empty()) text += ',';
    text += std::to_string(numbers[first]);
    if (last > first) text.append("-").append(std::to_string(numbers[last]));
  }
  return text;
}

}  // namespace launchsim
