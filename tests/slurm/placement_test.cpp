#include <algorithm>
#include <numeric>
#include <random>

#include <catch2/catch.hpp>

#include "models/slurm/placement/node_selection.h"
#include "models/slurm/placement/task_layout.h"

namespace launchsim::slurm {
namespace {

using Kind = Distribution::Kind;

Layout laid_out(const std::vector<std::uint32_t>& slots, std::uint32_t tasks, Distribution distribution) {
  return lay_out_tasks(std::vector<HostId>(slots.size()), slots, tasks, distribution);
}

std::string ranks_by_node(const Layout& layout) {
  std::string text;
  for (std::uint32_t node = 0; node < layout.node_count(); ++node) text += format_ranges(layout.ranks_on(node)) + " ";
  return text;
}

// "node:cpus" for each chosen node.
std::string selection(const Shape& shape, const std::vector<Offer>& offers) {
  const auto chosen = select_nodes(demand_of({.shape = shape}), offers);
  if (!chosen) return "none";
  std::string text;
  for (const Offer& offer : *chosen) text += std::to_string(offer.node) + ":" + std::to_string(offer.cpus) + " ";
  return text;
}

TEST_CASE("block deals counts round the nodes and then numbers ranks consecutively") {
  CHECK(ranks_by_node(laid_out({4, 4, 4}, 7, {Kind::block})) == "0-2 3-4 5-6 ");
  CHECK(ranks_by_node(laid_out({4, 4, 4}, 7, {Kind::packed_block})) == "0-3 4-5 6 ");
  CHECK(ranks_by_node(laid_out({4, 4}, 11, {Kind::block})) == "0-5 6-10 ");
}

TEST_CASE("cyclic and plane skip nodes that are full") {
  CHECK(ranks_by_node(laid_out({4, 2, 1}, 7, {Kind::cyclic})) == "0,3,5-6 1,4 2 ");
  CHECK(ranks_by_node(laid_out({4, 2, 1}, 7, {Kind::plane, 2})) == "0-1,5-6 2-3 4 ");
}

TEST_CASE("every layout uses every node, and overfills none while another has room") {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    std::vector<std::uint32_t> slots(1 + random() % 6);
    for (std::uint32_t& count : slots) count = 1 + random() % 5;
    const std::uint32_t room = std::reduce(slots.begin(), slots.end());
    const auto tasks = static_cast<std::uint32_t>(slots.size() + random() % 30);
    const Layout layout =
        laid_out(slots, tasks, {static_cast<Kind>(random() % 4), static_cast<std::uint32_t>(1 + random() % 4)});

    REQUIRE(layout.rank_count() == tasks);
    for (std::uint32_t node = 0; node < slots.size(); ++node) {
      const std::size_t given = layout.ranks_on(node).size();
      REQUIRE(given > 0);
      REQUIRE((tasks <= room ? given <= slots[node] : given >= slots[node]));
    }
  }
}

TEST_CASE("selection prefers the smallest run of consecutive nodes that suffices") {
  const std::vector<Offer> offers{{0, 4}, {1, 4}, {2, 4}, {4, 4}, {6, 4}, {7, 4}};
  CHECK(selection({.min_nodes = 1, .max_nodes = 1}, offers) == "4:1 ");
  CHECK(selection({.min_nodes = 2, .max_nodes = 2}, offers) == "6:1 7:1 ");
  CHECK(selection({.min_nodes = 4, .max_nodes = 4}, offers) == "0:1 1:1 2:1 4:1 ");
  CHECK(selection({.min_nodes = 7, .max_nodes = 7}, offers) == "none");
}

TEST_CASE("early nodes take all the CPUs that later ones can spare") {
  const std::vector<Offer> offers{{0, 4}, {1, 4}, {2, 4}, {3, 4}};
  CHECK(selection({.min_nodes = 3, .max_nodes = 3, .tasks = 7}, offers) == "0:4 1:2 2:1 ");
  CHECK(selection({.tasks = 3, .cpus_per_task = 3}, offers) == "0:3 1:3 2:3 ");
}

TEST_CASE("lighter nodes go first, and a cap on nodes finds the large ones") {
  CHECK(selection({.tasks = 2}, {{0, 4, 9}, {1, 4, 1}}) == "1:2 ");
  CHECK(selection({.min_nodes = 1, .max_nodes = 1, .tasks = 8}, {{0, 4}, {1, 8}, {2, 4}}) == "1:8 ");
}

}  // namespace
}  // namespace launchsim::slurm
