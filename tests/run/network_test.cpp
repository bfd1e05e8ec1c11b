#include <catch2/catch.hpp>

#include "sim/network/shape.h"
#include "sim/run/children.h"
#include "tests/run/toy_launcher.h"

namespace launchsim::testing {
namespace {

Cluster cluster_of(std::size_t hosts, Topology topology) {
  Cluster cluster;
  for (std::size_t host = 0; host < hosts; ++host) cluster.hosts.push_back({.name = "n" + std::to_string(host)});
  cluster.network.topology = topology;
  return cluster;
}

// The links between each pair of hosts, as a row of digits for each sender.
std::vector<std::string> hops_of(const Cluster& cluster) {
  const Outcome outcome = run_in_child([&] {
    static const auto backend = make_simgrid_backend(cluster, RankActors::packed);
    std::vector<std::string> rows(cluster.hosts.size());
    for (std::uint32_t from = 0; from < rows.size(); ++from) {
      for (std::uint32_t to = 0; to < rows.size(); ++to) {
        const Duration latency = from == to ? 0s : backend->route(HostId{from}, HostId{to}).latency;
        rows[from] += static_cast<char>('0' + latency / cluster.network.latency);
      }
    }
    return Outcome{Status::passed, Json(rows).dump()};
  });
  INFO(outcome.text);
  REQUIRE(outcome.completed());
  return Json::parse(outcome.text);
}

}  // namespace

TEST_CASE("a route in a tree climbs to the lowest switch that both ends share") {
  Cluster cluster = cluster_of(5, Topology::tree);
  cluster.network.switches = {{"top"}, {"middle", 0}, {"a", 1}, {"b", 1}, {"c", 0}};
  cluster.network.switch_of_host = {2, 2, 3, 4};
  CHECK(hops_of(cluster) == std::vector<std::string>{"02454", "20454", "44054", "55503", "44430"});
}

TEST_CASE("routes follow the shape of a fat tree and of a torus") {
  Cluster fat_tree = cluster_of(8, Topology::fat_tree);
  fat_tree.network.shape = parse_shape(Topology::fat_tree, "3;2,2,2;1,2,2;1,1,1", 8);
  CHECK(hops_of(fat_tree)[0] == "02446666");
  Cluster torus = cluster_of(8, Topology::torus);
  torus.network.shape = parse_shape(Topology::torus, "4,2", 8);
  CHECK(hops_of(torus)[0] == "01211232");
}

TEST_CASE("every pair of hosts has a route in the shape that is chosen for them") {
  const Topology topology = GENERATE(Topology::fat_tree, Topology::dragonfly, Topology::torus);
  const std::size_t hosts = GENERATE(2, 9, 17, 83);
  Cluster cluster = cluster_of(hosts, topology);
  cluster.network.shape = shape_for(topology, hosts);
  for (const std::string& row : hops_of(cluster)) CHECK(std::count(row.begin(), row.end(), '0') == 1);
}

TEST_CASE("a host with no port left shares one, and still gets its messages") {
  Json result = toy_result(R"("cluster": {"nodes": [{"names": "n[1-4]"}],
      "network": {"topology": "torus", "shape": "2,2"}})");
  CHECK(result["commands"]["job"]["exit_code"] == 0);
}

TEST_CASE("a cut switch silences the hosts behind it until it is healed") {
  Json result = toy_result(R"("cluster": {"nodes": [{"names": "n[1-4]"}],
      "network": {"topology": "fat_tree", "shape": "2;2,3;1,2;1,1"}},
      "faults": [{"name": "cut", "kind": "cut", "switches": "leaf1", "at": 5},
                 {"name": "heal", "kind": "heal", "switches": "leaf1", "at": 20}])");
  CHECK(result["commands"]["job"]["exit_code"] == 0);
  CHECK(result["commands"]["job"]["ended_s"] > 20);
}

TEST_CASE("a shape that SimGrid could not build is bad input") {
  CHECK_THROWS_WITH(parse_shape(Topology::fat_tree, "2;4;1,2;1,2", 1), Catch::Contains("LEVELS"));
  CHECK_THROWS_WITH(parse_shape(Topology::fat_tree, "2;4,4;1,2;1,2", 17), Catch::Contains("16 ports"));
  CHECK_THROWS_WITH(parse_shape(Topology::dragonfly, "6,1;2,1;2,1;2", 1), Catch::Contains("as many groups"));
  CHECK_THROWS_WITH(parse_shape(Topology::torus, "4,0", 1), Catch::Contains("whole number"));
  CHECK_THROWS_WITH(parse_shape(Topology::torus, "999,999,999", 1), Catch::Contains("at most"));
}

}  // namespace launchsim::testing
