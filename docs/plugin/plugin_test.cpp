#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "all_to_all.h"
#include "freeze.h"

namespace {

constexpr const char* scenario = R"({
  "version": 1,
  "params": {"frozen": "1s"},
  "cluster": {"nodes": [{"names": "n[1-8]", "cpus": 2}]},
  "programs": {"app": ["pmi_init", "mark ready", "sleep 100ms", "put key 64B", "fence", "mark fenced", "pmi_finalize"]},
  "commands": [{"name": "job", "run": "SLURM_PMIX_FENCE=all_to_all srun --mpi=pmix -N8 -n16 app"}],
  "faults": [{"name": "move", "kind": "freeze", "hosts": "n5", "duration": "${frozen}", "after": {"mark": "ready", "count": 16}}]
})";

TEST_CASE("a frozen node holds up an all-to-all fence, and the job then completes") {
  launchsim::fence::add_algorithm(plugin::all_to_all());
  launchsim::add_fault_kind(plugin::freeze());

  for (const int frozen_s : {2, 7}) {
    const launchsim::Json result =
        launchsim::simulate({.file = "plugin", .text = scenario, .settings = {"frozen=" + std::to_string(frozen_s)}});
    CHECK(result["commands"]["job"]["exit_code"] == 0);
    const double waited =
        result["marks"]["fenced"]["first_s"].get<double>() - result["faults"]["move"]["fired_s"].get<double>();
    CHECK(waited == Approx(frozen_s).margin(0.5));
  }
  CHECK_THROWS_AS(launchsim::simulate({.file = "plugin", .text = scenario, .settings = {"frozen=soon"}}),
                  launchsim::InputError);
}

}  // namespace
