#include "sim/faults/outages.h"

#include <map>

#include <catch2/catch.hpp>

#include "tests/run/toy_launcher.h"

namespace launchsim::faults {

TEST_CASE("draws from a distribution have its mean") {
  const auto [text, mean] = GENERATE(table<const char*, double>({{"90", 90},
                                                                 {"uniform 1min 3min", 120},
                                                                 {"log_uniform 10s 1000s", 214.98},
                                                                 {"exponential 1h", 3600},
                                                                 {"lognormal 1min 2min", 120},
                                                                 {"weibull 100s 0.7", 100}}));
  const RandomVariable distribution(text, RandomVariable::Of::seconds);
  RandomStream random(1, text);
  constexpr int draws = 40'000;
  double total = 0;
  for (int draw = 0; draw < draws; ++draw) total += distribution.quantile(random.next());
  CHECK(total / draws == Approx(mean).epsilon(0.03));
  CHECK(distribution.mean() == Approx(mean).epsilon(0.001));
}

TEST_CASE("a scaled trace keeps its rate, its lengths and its simultaneous failures") {
  const OutageTrace trace{{"a", "b", "c"}, {{0, 10s, 10s}, {1, 10s, 10s}, {2, 70s, 70s}}, 100s};
  const std::vector<Outage> outages = scale_trace(trace, 10, 50, 200s, GENERATE(1, 2, 3));
  CHECK(outages.size() == 3 * 5 * 2);
  std::map<Time, int> together;
  for (const Outage& outage : outages) {
    CHECK(outage.end == outage.start);
    ++together[outage.start];
  }
  CHECK(together.size() == 2 * 5 * 2);
}

TEST_CASE("a node that fails again while it is down has one outage") {
  const std::vector<Outage> merged = merge_outages({{1, 5s, 20s}, {0, 7s, 8s}, {1, 0s, 10s}, {1, 30s, 31s}});
  REQUIRE(merged.size() == 3);
  CHECK((merged[0].node == 1 && merged[0].start == 0s && merged[0].end == 20s));
}

TEST_CASE("a rack's hosts fail together") {
  Json result = testing::toy_result(R"("programs": {"app": ["sleep 5", "mark done"]},
      "faults": [{"name": "racks", "kind": "node_failures", "for": 6,
      "hosts": "n[1-2]", "rack_size": 2, "rack_time_to_failure": 4, "repair": "1h"}])");
  CHECK(result["faults"]["racks"]["fired_s"] == 4);
  CHECK(result["marks"]["done"]["count"] == 2);
}

}  // namespace launchsim::faults
