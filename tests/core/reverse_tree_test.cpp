#include "models/core/reverse_tree.h"

#include <catch2/catch.hpp>

namespace launchsim {

TEST_CASE("the first subtree fills before the second starts") {
  CHECK(reverse_tree_position(0, 5, 2).children == std::vector<std::uint32_t>{1, 4});
  CHECK(reverse_tree_position(1, 5, 2).children == std::vector<std::uint32_t>{2, 3});
  CHECK(reverse_tree_position(0, 101, 50).children == std::vector<std::uint32_t>{1, 52});
}

TEST_CASE("a width above the member count leaves no tree") {
  CHECK_FALSE(reverse_tree_position(3, 6, 7).parent.has_value());
  CHECK(reverse_tree_position(0, 6, 7).descendants == 0);
}

TEST_CASE("parents and children agree, and subtrees add up") {
  const auto width = GENERATE(2U, 3U, 7U);
  const auto members = GENERATE(1U, 2U, 8U, 57U, 58U, 200U);
  for (std::uint32_t member = 0; member < members; ++member) {
    const TreePosition position = depth_first_position(member, members, width);
    std::uint32_t below = 0;
    for (const std::uint32_t child : position.children) {
      REQUIRE(depth_first_position(child, members, width).parent == member);
      below += 1 + depth_first_position(child, members, width).descendants;
    }
    REQUIRE(below == position.descendants);
  }
}

}  // namespace launchsim
