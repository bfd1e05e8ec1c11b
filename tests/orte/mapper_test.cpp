#include "models/orte/mpirun/mapper.h"

#include <algorithm>
#include <random>

#include <catch2/catch.hpp>

#include "models/orte/mpirun/resilient_mapper.h"

namespace launchsim::orte {

using Nodes = std::vector<std::uint32_t>;

TEST_CASE("a job is mapped exactly when it fits, and no node gets more than it has room for") {
  std::mt19937 random(4);
  for (int round = 0; round < 2000; ++round) {
    const MappingPolicy policy{.by = random() % 2 == 0 ? MappingPolicy::By::slot : MappingPolicy::By::node,
                               .rank_by_node = random() % 2 == 0,
                               .oversubscribe = random() % 2 == 0};
    const auto below = [&](std::uint32_t bound) { return static_cast<std::uint32_t>(random() % bound); };
    std::vector<NodeLoad> nodes(1 + below(6));
    std::uint64_t room = 0;
    for (NodeLoad& node : nodes) {
      node = {.slots = 1 + below(4), .max_slots = below(7), .in_use = below(3), .usable = below(5) != 0};
      room += node.usable ? node.room(policy.oversubscribe) : 0;
    }
    const AppContext app{.ranks = 1 + below(16)};
    const Placement placement = map_job(nodes, {&app, 1}, policy, below(6));

    CAPTURE(round);
    REQUIRE(placement.failure.empty() == (app.ranks <= room));
    if (!placement.failure.empty()) continue;
    REQUIRE(placement.node_of_rank.size() == app.ranks);
    for (std::uint32_t node = 0; node < nodes.size(); ++node) {
      REQUIRE(std::ranges::count(placement.node_of_rank, node) <=
              (nodes[node].usable ? nodes[node].room(policy.oversubscribe) : 0));
    }
  }
}

TEST_CASE("ranks that a rankfile leaves out take the first free slots") {
  const AppContext app{.ranks = 3};
  const MappingPolicy policy{.rankfile = {1, MappingPolicy::unlisted, 1}};
  CHECK(map_job({{.slots = 1}, {.slots = 2}}, {&app, 1}, policy).node_of_rank == Nodes{1, 0, 1});
  CHECK_THAT(map_job({{.slots = 1}, {.slots = 1}}, {&app, 1}, policy).failure, Catch::Contains("rank 2"));
}

TEST_CASE("the resilient mapper leaves the failed node's group, until the others are full") {
  ResilientMapper mapper({{.usable = false}, {.slots = 1}, {.slots = 2, .in_use = 1}, {.slots = 1}}, {{0, 1}, {2, 3}},
                         false);
  CHECK(mapper.place(0) == 3);
  CHECK(mapper.place(0) == 2);
  CHECK(mapper.place(0) == 1);
  CHECK_FALSE(mapper.place(0));
}

}  // namespace launchsim::orte
