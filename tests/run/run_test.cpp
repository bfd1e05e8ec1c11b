#include <catch2/catch.hpp>

#include "sim/report/account.h"
#include "tests/run/toy_launcher.h"

namespace launchsim::testing {

using Catch::Contains;

TEST_CASE("a clean run reports its command, marks and counts") {
  Json result = toy_result("");
  Json& job = result["commands"]["job"];
  CHECK(result["passed"] == true);
  CHECK(job["outcome"] == "exited");
  CHECK(job["exit_code"] == 0);
  CHECK(job["exit_rule"] == "the highest code");
  CHECK(job["placement"] == Json{{"n1", "0-1"}, {"n2", "2-3"}, {"n3", "4-5"}});
  CHECK(job["ended_s"].get<double>() == Approx(10).margin(0.01));
  CHECK(job["phases_s"]["launch"] == 0.01);
  CHECK(job["phases_s"]["run"].get<double>() == Approx(job["ended_s"].get<double>() - 0.01));
  CHECK(result["marks"]["up"]["count"] == 6);
  CHECK(result["summary"]["ranks_started"] == 6);
  CHECK(result["summary"]["messages"] == 6);
  CHECK(result["findings"].empty());
  CHECK(result["approximations"].empty());
}

TEST_CASE("a run that is cut short leaves its command running, and not hung") {
  Json result = toy_result(R"("until": 5)");
  CHECK(result["ended_s"] == 5);
  CHECK(result["commands"]["job"]["outcome"] == "running");
  CHECK(result["commands"]["job"]["exit_code"].is_null());
  CHECK(result["findings"].empty());
}

TEST_CASE("a hang is a result, and names where the waiting ends") {
  const std::string until = GENERATE("", R"("until": "1h",)");
  Json result = toy_result(until + R"("programs": {"app": {"*": [], "3": ["hang"]}})");
  CHECK(result["commands"]["job"]["outcome"] == "hung");
  CHECK(result["commands"]["job"]["waiting"][1] == "toyd on n2: waiting for its ranks");
  CHECK(result["findings"][0]["kind"] == "hang");
  CHECK_THAT(result["findings"][0]["text"], Contains("rank 3 of app on n2") && !Contains("toyd"));
}

TEST_CASE("ranks that outlive their command are orphans") {
  Json result = toy_result(R"("until": 5,
      "faults": [{"name": "f", "kind": "signal", "signal": "KILL", "command": "job", "at": 1}])");
  CHECK(result["commands"]["job"]["exit_code"] == 137);
  CHECK(result["commands"]["job"]["orphans"] == 6);
  CHECK(result["findings"][0]["text"] ==
        "ranks 0-5 of app on n[1-3] outlived job. This goes back to the fault 'f' (signal)");
}

TEST_CASE("the timeline folds like events and links each to its origin") {
  Json timeline = toy_result(R"("faults": [
      {"name": "f", "kind": "signal", "signal": "SEGV", "command": "job", "ranks": "1-3", "at": 1}])")["timeline"];
  REQUIRE(timeline.size() == 4);
  CHECK(timeline[2]["text"] == "ranks 1-3 of app on n[1-2]: killed by signal SEGV");
  CHECK(timeline[2]["origin"] == timeline[1]["id"]);
}

TEST_CASE("costs and quirks reach the launcher") {
  CHECK(toy_result("")["toy"] == Json{{"cost_s", 1}, {"quirk", true}});
  CHECK(toy_result(R"("costs": {"toy.cost": "2ms"}, "quirks": {"toy.quirk": false})")["toy"] ==
        Json{{"cost_s", 0.002}, {"quirk", false}});
}

TEST_CASE("a cluster over 4,096 CPUs takes shortcuts unless the run is exact") {
  const std::string cluster = R"("cluster": {"nodes": [{"names": "n[1-41]", "cpus": 100}]})";
  Json quick = toy_result(cluster);
  Json exact = toy_result(cluster, {.exact = true});
  CHECK(!quick["approximations"].empty());
  CHECK(exact["approximations"].empty());
  CHECK(quick["commands"]["job"]["exit_code"] == exact["commands"]["job"]["exit_code"]);
  CHECK(quick["ended_s"].get<double>() == Approx(exact["ended_s"].get<double>()).epsilon(0.01));
}

TEST_CASE("the result depends on the seed, and not on how ranks are hosted") {
  const Json each = toy_result("", {.rank_actors = RankActors::each});
  CHECK(each == toy_result("", {.rank_actors = RankActors::packed}));
  CHECK(each["digest"] != toy_result(R"("seed": 2)")["digest"]);
}

TEST_CASE("a broken model is a defect, and no result") {
  const auto [rule, words] =
      GENERATE(table<std::string, std::string>({{"cpus", "job 2 was given CPUs"},
                                                {"task", "task 5 of step 1.0 was launched twice"},
                                                {"job", "job 1 was ended twice"},
                                                {"transition", "poke"},
                                                {"crash", "killed by signal KILL"}}));
  const Outcome outcome = toy_outcome(R"("commands": [{"name": "job", "run": "toybreak )" + rule + "\"}]");
  CHECK(outcome.status == Status::defect);
  CHECK_THAT(outcome.text, Contains(words));
}

TEST_CASE("the account gives the outcome, the phases and each expectation") {
  const std::string account = account_of(toy_result(R"("description": "Plain \u001b[2J text.",
      "programs": {"app": {"*": ["sleep 2s"], "4": ["exit 3"]}},
      "expect": {"/commands/job/exit_code": 0, "/summary/ranks_started": 6})"));
  CHECK_THAT(account, Contains("exit code 3 after 2") && Contains("launch 10ms, run 1.99"));
  CHECK_THAT(account, Contains("rank 4 of app on n3: exited with 3"));
  CHECK_THAT(account, Contains("ok    /summary/ranks_started is 6\n"));
  CHECK_THAT(account, Contains("FAIL  /commands/job/exit_code is 3, expected 0\n"));
  CHECK_THAT(account, !Contains("\033"));
}

}  // namespace launchsim::testing
