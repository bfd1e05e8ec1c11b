#include "sim/launchers/slurm/records_report.h"

#include <nlohmann/json.hpp>

namespace launchsim::slurm {
namespace {

Json seconds_or_null(std::optional<Time> time) { return time ? Json(to_seconds(*time)) : Json(); }

Json step_json(const StepAccount& step) {
  Json json;
  json["id"] = step.id.text();
  json["attempt"] = step.attempt;
  json["name"] = step.name;
  json["state"] = step.state();
  json["exit_code"] = exit_code_text(step.status.value_or(WaitStatus{}));
  json["nodes"] = step.nodes;
  json["tasks"] = step.tasks;
  json["started_s"] = to_seconds(step.started);
  json["ended_s"] = seconds_or_null(step.ended);
  return json;
}

Json job_json(const Installation& site, const Records& records, const Job& job) {
  const bool placed = job.state != JobState::pending && job.holding.allocation;
  Json json;
  json["name"] = job.request->name;
  json["partition"] = records.partitions[job.partition].name;
  json["state"] = job.shown_state();
  json["reason"] = job.reason;
  json["exit_code"] = exit_code_text(job.status);
  json["derived_exit_code"] = exit_code_text(job.derived_status);
  json["restarts"] = job.restarts;
  json["nodes"] = placed ? site.hostlist(job.holding.allocation->hosts) : "";
  json["submitted_s"] = to_seconds(job.submitted);
  json["started_s"] = seconds_or_null(placed ? job.started : std::nullopt);
  json["ended_s"] = seconds_or_null(job.is_finished() ? job.ended : std::nullopt);
  Json& steps = json["steps"] = Json::array();
  for (const StepAccount& step : job.accounts) steps.push_back(step_json(step));
  return json;
}

}  // namespace

void report_records(const Installation& site, const StateDirectory& directory, Json& result) {
  if (!directory.latest) return;
  const Records& records = *directory.latest;
  std::size_t completed = 0;
  Json& jobs = result["jobs"];
  for (const auto& [id, job] : records.jobs) {
    jobs[std::to_string(id)] = job_json(site, records, job);
    completed += job.state == JobState::completed ? 1 : 0;
  }
  result["summary"]["jobs_completed"] = completed;

  Json& nodes = result["nodes"];
  for (NodeIndex node = 0; node < records.nodes.size(); ++node) {
    Json& json = nodes[site.config.nodes[node].name];
    const auto down = directory.first_down.find(node);
    json["state"] = records.shown_state(site.config, node);
    json["flags"] = records.flags(node);
    json["down_s"] = down != directory.first_down.end() ? Json(to_seconds(down->second)) : Json();
    if (!records.nodes[node].reason.empty()) json["reason"] = records.nodes[node].reason;
  }
}

}  // namespace launchsim::slurm
