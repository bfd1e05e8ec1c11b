#include "sim/run/simulate.h"

#include <nlohmann/json.hpp>

#include "sim/report/json_text.h"
#include "sim/run/children.h"
#include "sim/run/provenance.h"

namespace launchsim {

Json simulate(const ScenarioSource& source, const RunOptions& options) {
  const Outcome outcome = run_in_child([&] {
    Scenario scenario(source);
    Json result = run_scenario(scenario, options);
    add_provenance(result, source, scenario);
    return Outcome{status_of(result), json_text(result)};
  });
  if (outcome.status == Status::bad_input) throw InputError(outcome.text);
  if (outcome.status == Status::defect) throw Defect(outcome.text);
  return Json::parse(outcome.text);
}

}  // namespace launchsim
