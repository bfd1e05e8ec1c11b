#include "models/pmi/mapping.h"

#include <fmt/core.h>

namespace launchsim::pmi {

std::string process_mapping(const Layout& layout, MappingStyle style) {
  const auto block_at = [&](Rank first) {
    Rank end = first + 1;
    while (style == MappingStyle::blocks && end < layout.rank_count() && layout.node_of(end) == layout.node_of(first))
      ++end;
    return end - first;
  };

  std::string mapping = "(vector";
  for (Rank rank = 0; rank < layout.rank_count();) {
    const std::uint32_t first_node = layout.node_of(rank);
    const Rank block = block_at(rank);
    std::uint32_t nodes = 0;
    for (; rank < layout.rank_count() && layout.node_of(rank) == first_node + nodes && block_at(rank) == block;
         ++nodes) {
      rank += block;
    }
    mapping += fmt::format(",({},{},{})", first_node, nodes, block);
  }
  return mapping + ")";
}

}  // namespace launchsim::pmi
