#include "sim/launchers/slurm/workload/stream_report.h"

#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

namespace launchsim::slurm {
namespace {

// By nearest rank.
Json percentiles_of(std::vector<Duration> times) {
  std::ranges::sort(times);
  Json json{{"count", times.size()}};
  for (const auto& [name, percent] : {std::pair("p50", 50), {"p90", 90}, {"p99", 99}, {"max", 100}}) {
    json[name] = times.empty() ? Json() : Json(to_seconds(times[(times.size() * percent + 99) / 100 - 1]));
  }
  return json;
}

double to_millionths(double value) { return std::round(value * 1e6) / 1e6; }

Json uses_of(const TimeUses& uses) {
  Json json;
  for (std::size_t use = 0; use < uses.size(); ++use) json[std::string(time_use_names[use])] = to_millionths(uses[use]);
  return json;
}

}  // namespace

void report_stream(const StreamFigures& figures, const Records& records, Time end, Json& result) {
  std::size_t completed = 0;
  std::size_t unfinished = 0;
  std::size_t restarts = 0;
  Time first = end;
  for (const auto& [id, job] : records.jobs) {
    completed += job.state == JobState::completed ? 1 : 0;
    unfinished += job.is_finished() ? 0 : 1;
    restarts += job.restarts;
    first = std::min(first, job.submitted);
  }
  const auto share = [](double part, double whole) { return whole > 0 ? to_millionths(part / whole) : 0; };
  const double capacity = to_seconds(end - first) * static_cast<double>(records.nodes.size());
  result["workload"] = {{"completed", completed},
                        {"failed", records.jobs.size() - completed - unfinished},
                        {"unfinished", unfinished},
                        {"restarts", restarts},
                        {"false_failures", figures.false_failures},
                        {"wait_s", percentiles_of(figures.waits)},
                        {"launch_s", percentiles_of(figures.launches)},
                        {"detection_s", percentiles_of(figures.detections)},
                        {"utilisation", share(figures.allocated_node_seconds, capacity)},
                        {"controller_load", share(to_seconds(figures.controller_cpu), to_seconds(end))},
                        {"controller_messages", figures.controller_messages},
                        {"node_time_s", uses_of(figures.node_seconds)}};
  for (const auto& [id, uses] : figures.seconds_of_commands)
    result["jobs"][std::to_string(id)]["time_s"] = uses_of(uses);
}

}  // namespace launchsim::slurm
