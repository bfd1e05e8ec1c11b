#include <catch2/catch.hpp>

#include "tests/run/toy_launcher.h"

namespace launchsim::testing {
namespace {

std::string refusal_of(const ScenarioSource& source) {
  try {
    const Scenario scenario(source, toy_launchers());
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace

TEST_CASE("bad input is refused with its place and the nearest valid name") {
  const auto [members, words] = GENERATE(table<std::string, std::string>({
      {R"("untill": 1)", "/untill: unknown key 'untill'; did you mean 'until'?"},
      {R"("version": 2)", "/version: expected"},
      {R"("until": "3 parsecs")", "/until: "},
      {R"("cluster": {"nodes": [{"names": "n1", "cpu": 2}]})",
       "/cluster/nodes/0/cpu: unknown key 'cpu'; did you mean 'cpus'?"},
      {R"("cluster": {"nodes": [{"names": "n1", "cpus": 0}]})", "/cpus: expected a whole number from 1"},
      {R"("cluster": {"nodes": [{"names": "n1,n1"}]})", "host 'n1' is listed twice"},
      {R"("cluster": {"nodes": [{"names": "n[1-999999999]"}]})", "/cluster/nodes/0/names: "},
      {R"("costs": {"toy.cots": 1})", "did you mean 'toy.cost'?"},
      {R"("quirks": {"toy.quirk": "no"})", "expected true or false"},
      {R"("programs": {"app": ["slep 1s"]})", "/programs/app/0: unknown step 'slep'; did you mean 'sleep'?"},
      {R"("programs": {"app": ["mpi_init", "mpi_spawn ap 1"]})", "/programs/app: unknown program 'ap'"},
      {R"("commands": [{"name": "a", "run": "toyrun ap"}])",
       "/commands/0/run: unknown program 'ap'; did you mean 'app'?"},
      {R"("commands": [{"name": "a", "run": "toyrum app"}])", "did you mean 'toyrun'?"},
      {R"("commands": [{"name": "a", "run": "toyrun app", "on": "logn"}])", "did you mean 'login'?"},
      {R"("commands": [{"run": "toyrun app"}])", "/commands/0: the key 'name' is missing"},
      {R"("commands": [{"name": "a", "run": "toyrun app"}, {"name": "a", "run": "toyrun app"}])", "'a' is used twice"},
      {R"("faults": [{"name": "f", "kind": "power_of"}])", "did you mean 'power_off'?"},
      {R"("faults": [{"name": "f", "kind": "cut", "hosts": "n4"}])", "/faults/0/hosts: unknown host 'n4'"},
      {R"("faults": [{"name": "f", "kind": "cut", "hosts": "n1", "signal": 9}])", "unknown key 'signal'"},
      {R"("faults": [{"name": "f", "kind": "cut", "hosts": "n1", "after": {"mark": "upp"}}])", "did you mean 'up'?"},
      {R"("faults": [{"name": "f", "kind": "cut", "hosts": "n1", "at": 1, "after": {"mark": "up"}}])",
       "either 'at' or 'after'"},
      {R"("faults": [{"name": "f", "kind": "cut", "hosts": "n1", "delay": 1}])", "'delay' goes with 'after'"},
      {R"("faults": [{"name": "f", "kind": "signal", "signal": 9}])", "either 'command' or 'process'"},
      {R"("faults": [{"name": "f", "kind": "signal", "signal": 9, "command": "jb"}])", "did you mean 'job'?"},
      {R"("faults": [{"name": "f", "kind": "unkillable", "command": "job", "ranks": "x"}])", "/faults/0/ranks: "},
      {R"("faults": [{"name": "f", "kind": "ssh_error", "hosts": "n1", "error": "slow"}])", "needs 'takes'"},
      {R"("expect": {"passed": true})", "not a JSON Pointer"},
      {R"("expect": {"/ended_s": {"min": 2, "max": 1}})", "'min' is above 'max'"},
      {R"("expect": {"/ended_s": {"min": 2, "mx": 3}})", "did you mean 'max'?"},
      {R"("params": {"size": 1}, "until": "${sise}")", "/until: unknown param 'sise'; did you mean 'size'?"},
  }));
  CHECK_THAT(refusal_of(toy_source(members)), Catch::StartsWith("toy.json:1: ") && Catch::Contains(words));
}

TEST_CASE("comments are allowed, and a repeated key is not") {
  CHECK(refusal_of({"a.json", "// one\n{\"version\": 1 /* two */}"}) == "accepted");
  CHECK(refusal_of({"a.json", "{\"version\": 1,\n\"seed\": 1,\n\"seed\": 2}"}) ==
        "a.json:3: the key 'seed' is given twice");
}

TEST_CASE("params fill in text and keep their types, and settings replace them") {
  ScenarioSource source = toy_source(R"("params": {"n": 2, "cpus": 3}, "description": "${n} of $${n}",
      "cluster": {"nodes": [{"names": "n[1-${n}]", "cpus": "${cpus}"}]})");
  source.settings = {"n=5"};
  source.seed = 7;
  const Scenario scenario(source, toy_launchers());
  CHECK(scenario.hosts().nodes().size() == 5);
  CHECK(scenario.hosts()[HostId{}].cpus == 3);
  CHECK(scenario.plan().description == "5 of ${n}");
  CHECK(scenario.plan().seed == 7);

  source.settings = {"cpu=1"};
  CHECK(refusal_of(source) == "--set cpu=1: unknown param 'cpu'; did you mean 'cpus'?");
}

TEST_CASE("expectations follow their rules") {
  const Json result = Json::parse(R"({"a": 1.3, "b": 0.3, "none": null, "list": ["x", "y", "z"], "map": {"k": 1}})");
  const auto [pointer, rule, holds] = GENERATE(table<std::string, std::string, bool>({
      {"/a", "1.3", true},
      {"/a", "\"1.3\"", false},
      {"/none", "null", true},
      {"/absent", "null", false},
      {"/list/3", "null", false},
      {"/map", R"({"k": 1.0})", true},
      {"/none", R"({"one_of": [1, null]})", true},
      {"/a", R"({"one_of": [1, null]})", false},
      {"/a", R"({"since": "/b", "min": 1, "max": "1000ms"})", true},
      {"/a", R"({"since": "/b", "min": 1.1})", false},
      {"/a", R"({"since": "/none", "min": 0})", false},
      {"/none", R"({"max": 1})", false},
      {"/list", R"({"in_order": ["x", "z"]})", true},
      {"/list", R"({"in_order": ["z", "x"]})", false},
  }));
  Expectation expectation(pointer);
  read_value(expectation.form(), parse_json(rule, "rule"));
  Json verdict;
  CAPTURE(pointer, rule);
  CHECK(expectation.judge(result, verdict) == holds);
  CHECK(verdict["held"] == holds);
}

}  // namespace launchsim::testing
