#include "sim/run/provenance.h"

#include <nlohmann/json.hpp>

#include "sim/report/json_text.h"

namespace launchsim {

std::string_view version() { return LAUNCHSIM_VERSION; }

void add_provenance(Json& result, const ScenarioSource& source, const Scenario& scenario) {
  result["version"] = version();
  Json& effective = result["scenario"];
  parse_json(source.text, source.file).write(effective);
  effective["params"] = result["params"];
  effective["seed"] = result["seed"];
  Json& costs = effective["costs"];
  // A placeholder may stand for all of them.
  if (costs.is_string()) return;
  for (const auto& [name, duration] : scenario.costs()) costs.emplace(name, to_seconds(duration));
}

void restore_from_result(ScenarioSource& source, RunOptions& options) {
  // A large run's result has more values than a scenario may, so only what is needed is kept.
  const auto needed = [](int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth > static_cast<int>(max_json_depth) + 1) throw InputError("nested too deep");
    return depth != 1 || event != Json::parse_event_t::key || parsed == "scenario" || parsed == "approximations";
  };
  if (source.text.find("\"approximations\":") == std::string::npos) return;
  const Json result = Place{.file = source.file}.blame([&] { return Json::parse(source.text, needed, false); });
  if (!result.contains("scenario") || !result.contains("approximations")) return;
  options.exact |= result["approximations"].empty();
  source.text = json_text(result["scenario"], 2);
  source.file += " (its scenario)";
}

}  // namespace launchsim
