#include "models/slurm/rpc/route.h"

#include <catch2/catch.hpp>

namespace launchsim::slurm {
namespace {

using Lengths = std::vector<std::uint32_t>;

std::vector<HostRun> runs_of(std::uint32_t hosts, std::uint32_t width) {
  Config config;
  config.tree_width = width;
  return split_targets(config, HostRun::of(std::vector<HostId>(hosts)));
}

Lengths lengths_of(std::uint32_t hosts, std::uint32_t width) {
  Lengths lengths;
  for (const HostRun& run : runs_of(hosts, width)) lengths.push_back(run.count);
  return lengths;
}

TEST_CASE("the forwarding tree is cut greedily") {
  CHECK(lengths_of(3, 50) == Lengths{1, 1, 1});
  CHECK(lengths_of(8, 2) == Lengths{5, 3});
  CHECK(lengths_of(4, 2) == Lengths{3, 1});
  CHECK(lengths_of(51, 50) == Lengths{51});
}

TEST_CASE("runs cover the targets in order, and never outnumber the width") {
  for (std::uint32_t width = 1; width < 9; ++width) {
    for (std::uint32_t hosts = 1; hosts < 120; ++hosts) {
      const auto runs = runs_of(hosts, width);
      std::uint32_t next = 0;
      for (const HostRun& run : runs) next = run.first == next ? next + run.count : 0;
      REQUIRE(next == hosts);
      REQUIRE(runs.size() <= width);
    }
  }
}

}  // namespace
}  // namespace launchsim::slurm
