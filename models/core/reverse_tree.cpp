#include "models/core/reverse_tree.h"

#include <algorithm>

namespace launchsim {

TreePosition depth_first_position(std::uint32_t member, std::uint32_t members, std::uint32_t width) {
  TreePosition position;
  std::uint64_t subtree = 1;
  for (; subtree < members; subtree = subtree * width + 1) ++position.levels_below;

  for (std::uint64_t root = 0; root != member; --position.levels_below) {
    position.parent = static_cast<std::uint32_t>(root);
    subtree = (subtree - 1) / width;
    root += 1 + (member - root - 1) / subtree * subtree;
  }

  const std::uint64_t end = std::min<std::uint64_t>(member + subtree, members);
  position.descendants = static_cast<std::uint32_t>(end - member - 1);
  for (std::uint64_t child = member + 1; child < end; child += (subtree - 1) / width) {
    position.children.push_back(static_cast<std::uint32_t>(child));
  }
  return position;
}

TreePosition reverse_tree_position(std::uint32_t member, std::uint32_t members, std::uint32_t width) {
  return width > members ? TreePosition{} : depth_first_position(member, members, width);
}

}  // namespace launchsim
