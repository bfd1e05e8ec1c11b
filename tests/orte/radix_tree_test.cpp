#include "models/orte/radix_tree.h"

#include <catch2/catch.hpp>

namespace launchsim::orte {

TEST_CASE("a level deals the next one out among its daemons") {
  const RadixTree tree(2, 7);
  CHECK(tree.children(0) == std::vector<Vpid>{1, 2});
  CHECK(tree.children(1) == std::vector<Vpid>{3, 5});
  CHECK(tree.children(2) == std::vector<Vpid>{4, 6});
  CHECK(tree.child_towards(0, 6) == 2);
  CHECK_FALSE(tree.child_towards(1, 6));
}

TEST_CASE("every daemon is the child of its parent, and of no other") {
  const auto radix = GENERATE(1U, 2U, 3U, 64U, 100'000'000U);
  const auto size = GENERATE(1U, 2U, 13U, 65U, 66U, 700U);
  const RadixTree tree(radix, size);
  Vpid children = 0;
  for (Vpid daemon = 0; daemon < size; ++daemon) {
    for (const Vpid child : tree.children(daemon)) children += tree.parent(child) == daemon ? 1 : size;
  }
  CHECK(children == size - 1);
}

TEST_CASE("a daemon that joins later hangs off mpirun") {
  const RadixTree tree(2, 4);
  CHECK(tree.child_towards(0, 5) == 5);
  CHECK(tree.children(5).empty());
}

}  // namespace launchsim::orte
