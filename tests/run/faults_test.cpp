#include <catch2/catch.hpp>

#include "tests/run/toy_launcher.h"

namespace launchsim::testing {
namespace {

Json with_faults(const std::string& faults, const std::string& members = "") {
  return toy_result(members + R"("faults": [)" + faults + "]");
}

}  // namespace

TEST_CASE("a fault waits for a mark's count, and then for its delay") {
  Json result =
      with_faults(R"({"name": "f", "kind": "heal", "hosts": "n1", "after": {"mark": "up", "count": 6}, "delay": 2})");
  CHECK(result["faults"]["f"]["fired_s"].get<double>() == Approx(result["marks"]["up"]["last_s"].get<double>() + 2));
  CHECK(result["passed"] == true);
}

TEST_CASE("a fault that never fires fails the run") {
  const std::string rest = GENERATE(R"("kind": "cut", "hosts": "n1", "after": {"mark": "up", "count": 7})",
                                    R"("kind": "signal", "signal": 9, "command": "job", "at": 11)",
                                    R"("kind": "signal", "signal": 9, "process": "toyd", "hosts": "login")",
                                    R"("kind": "start", "process": "toyd", "hosts": "login")",
                                    R"("kind": "exec_error", "error": "missing", "program": "true")",
                                    R"("kind": "prolog_error", "hosts": "n1")");
  Json result = with_faults(R"({"name": "f", )" + rest + "}");
  CHECK(result["faults"]["f"]["fired_s"].is_null());
  CHECK(result["passed"] == false);
}

TEST_CASE("at equal times a fault goes before a command") {
  Json result = with_faults(R"({"name": "f", "kind": "power_off", "hosts": "login"})");
  CHECK(result["commands"]["job"]["outcome"] == "not_started");
}

TEST_CASE("a command is lost with its host") {
  Json job = with_faults(R"({"name": "f", "kind": "power_off", "hosts": "login", "at": 1})")["commands"]["job"];
  CHECK(job["outcome"] == "lost");
  CHECK(job["exit_code"].is_null());
  CHECK(job["ended_s"] == 1);
}

TEST_CASE("a hang is traced to the host or daemon that cannot answer") {
  const auto [rest, root] = GENERATE(table<std::string, std::string>({
      {R"("kind": "power_off")", "n2: powered off"},
      {R"("kind": "cut")", "n2: cut off from the network"},
      {R"("kind": "signal", "signal": "STOP", "process": "toyd")", "toyd on n2: stopped by a signal"},
      {R"("kind": "signal", "signal": "KILL", "process": "toyd")", "n2: no toyd is running"},
  }));
  Json result = with_faults(R"({"name": "f", "hosts": "n2", "at": 1, )" + rest + "}");
  CHECK(result["findings"].back()["text"] == "job will never return: " + root + ". This goes back to the fault 'f' (" +
                                                 result["faults"]["f"]["kind"].get<std::string>() + ")");
}

TEST_CASE("a healed cut only delays the end") {
  Json job = with_faults(R"({"name": "f", "kind": "cut", "hosts": "n2", "at": 1},
                            {"name": "g", "kind": "heal", "hosts": "n2", "at": 20})")["commands"]["job"];
  CHECK(job["exit_code"] == 0);
  CHECK(job["ended_s"] > 20);
}

TEST_CASE("a daemon that was started again, or whose host booted again, serves") {
  const std::string faults = GENERATE(
      R"({"name": "f", "kind": "power_off", "hosts": "n2"}, {"name": "g", "kind": "power_on", "hosts": "n2", "at": 1})",
      R"({"name": "f", "kind": "signal", "signal": 9, "process": "toyd", "hosts": "n2"},
         {"name": "g", "kind": "start", "process": "toyd", "hosts": "n2", "at": 1})");
  Json result = with_faults(faults, R"("commands": [{"name": "job", "run": "toyrun app", "at": 2}],)");
  CHECK(result["commands"]["job"]["exit_code"] == 0);
  CHECK(result["passed"] == true);
}

TEST_CASE("a standing fault fires when it first bites, and only on its hosts") {
  Json result =
      with_faults(R"({"name": "f", "kind": "exec_error", "error": "missing", "hosts": "n3", "program": "app"})",
                  R"("commands": [{"name": "job", "run": "toyrun ./app", "at": 2}],)");
  CHECK(result["faults"]["f"]["fired_s"] > 2);
  CHECK(result["commands"]["job"]["exit_code"] == 127);
  CHECK(result["summary"]["ranks_started"] == 4);
}

TEST_CASE("an unkillable rank dies only when its sleep ends") {
  Json job = with_faults(R"({"name": "f", "kind": "unkillable", "command": "job", "ranks": "2", "at": 1, "duration": 4},
      {"name": "g", "kind": "signal", "signal": "KILL", "command": "job", "ranks": "*", "at": 2})")["commands"]["job"];
  CHECK(job["exit_code"] == 137);
  CHECK(job["ended_s"].get<double>() == Approx(5).margin(0.01));
}

TEST_CASE("findings of one kind are counted in one entry") {
  Json found = with_faults(
      R"({"name": "f", "kind": "signal", "signal": 9, "process": "toyd", "hosts": "n[1-3]", "at": 1})")["findings"][0];
  CHECK(found["kind"] == "lost_daemon");
  CHECK(found["count"] == 3);
  CHECK(found["command"] == "job");
}

}  // namespace launchsim::testing
