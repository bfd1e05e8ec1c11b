// The tree up which Slurm's step daemons report (22.05, reverse_tree.c): the smallest complete tree of a given width
// that holds all members, numbered depth-first, so that a subtree is a contiguous range.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace launchsim {

struct TreePosition {
  std::optional<std::uint32_t> parent;
  std::vector<std::uint32_t> children;
  std::uint32_t descendants = 0;
  std::uint32_t levels_below = 0;  // in the complete tree, whether or not members fill them
};

TreePosition depth_first_position(std::uint32_t member, std::uint32_t members, std::uint32_t width);

// As upstream does it: when the width exceeds the member count, every member is a root with no children.
TreePosition reverse_tree_position(std::uint32_t member, std::uint32_t members, std::uint32_t width);

}  // namespace launchsim
