#include "sim/page/run_page.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "sim/page/html.h"
#include "sim/page/sequence.h"
#include "sim/report/account.h"

namespace launchsim::page {
namespace {

Json first_of(const Json& list, std::size_t most) {
  return Json::array_t(list.begin(), list.begin() + static_cast<std::ptrdiff_t>(std::min(list.size(), most)));
}

// Those that did not exit with 0 come first, since only a few are shown.
Json commands_of(const Json& result) {
  constexpr std::size_t most_commands = 12;
  std::vector<Json> commands;
  for (const auto& item : result["commands"].items()) {
    Json& command = commands.emplace_back(
        Json{{"name", item.key()}, {"words", outcome_line(item.value(), result["ended_s"].get<double>())}});
    for (const char* key :
         {"run", "outcome", "exit_code", "started_s", "phases_s", "critical_path", "wait_graph", "outlook"}) {
      command[key] = item.value().value(key, Json());
    }
  }
  std::stable_partition(commands.begin(), commands.end(),
                        [](const Json& command) { return command["exit_code"] != 0; });
  return first_of(commands, most_commands);
}

}  // namespace

void RunPage::observe(const Event& event) {
  log_.observe(event);
  tracks_.observe(event);
}

std::string RunPage::html(const Json& result) const {
  Json data{{"commands", commands_of(result)},
            {"command_count", result["commands"].size()},
            {"findings", first_of(result["findings"], 40)},
            {"failures", first_of(failures_of(result), 40)},
            {"milestones", first_of(result["timeline"], 400)},
            {"account", account_of(result)}};
  for (const char* key : {"description", "passed", "ended_s", "seed", "digest", "version", "approximations"}) {
    data[key] = result.value(key, Json());
  }
  std::vector<EventId> shown;
  for (const Json& milestone : data["milestones"]) shown.push_back(milestone["id"]);
  const bool hung = std::ranges::any_of(data["commands"], [](const Json& each) { return each["outcome"] == "hung"; });
  const Lanes lanes(tracks_, hosts_);
  data["sequence"] = describe_sequence(log_, lanes, from_seconds(result["ended_s"]), hung, shown);
  data["lanes"] = lanes.describe(shown);
  data["events"] = log_.with_causes(std::move(shown), hosts_);
  return html_page(data, {"causes", "timeline", "phases", "sequence", "waits", "run"});
}

}  // namespace launchsim::page
