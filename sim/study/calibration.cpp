#include "sim/study/calibration.h"

#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "models/core/quantity.h"
#include "sim/run/children.h"
#include "sim/study/minimise.h"

namespace launchsim::study {
namespace {

struct Prediction {
  double seconds = 0;
  LaunchSize size;
};

class Calibrator {
 public:
  Calibrator(const CalibrationRequest& request, const std::function<void()>& tried) : request_(request), tried_(tried) {
    const Scenario scenario(request.source);
    if (scenario.plan().commands.empty()) Place{.file = request.source.file}.fail("it has no command to time");
    command_ = scenario.plan().commands.front().name;
    initial_ = scenario.costs();
    all_ = read_measurements(request.measurements, scenario.plan().params);
    std::ranges::copy_if(all_, std::back_inserter(fitted_), [](const Measurement& each) { return !each.held_out; });
  }

  Calibration run() const {
    Calibration calibration{.before = request_.costs.empty() ? sensitive_costs() : named_costs()};
    constexpr double reach = 7;  // a factor of about 1,000 either way
    const auto objective = [&](std::span<const double> logs) { return misfit(calibration.before, logs); };
    calibration.after = moved(calibration.before, minimise(objective, calibration.before.size(), reach));
    calibration.profile = changed_costs();
    for (auto& [name, cost] : calibration.after)
      calibration.profile[name] = cost = parse_duration(format_duration(cost));
    const std::vector<Prediction> predictions = predict(all_, calibration.after);
    for (std::size_t at = 0; at < all_.size(); ++at) {
      calibration.points.push_back({all_[at], predictions[at].seconds});
      if (all_[at].held_out) continue;
      calibration.fitted_up_to.nodes = std::max(calibration.fitted_up_to.nodes, predictions[at].size.nodes);
      calibration.fitted_up_to.ranks = std::max(calibration.fitted_up_to.ranks, predictions[at].size.ranks);
    }
    return calibration;
  }

 private:
  Outcome launch(const Measurement& measurement, const CostValues& costs) const {
    ScenarioSource source = request_.source;
    source.settings.insert(source.settings.end(), measurement.settings.begin(), measurement.settings.end());
    source.costs = costs;
    Scenario scenario(source);
    Json result = run_scenario(scenario, request_.options);
    const Json& command = result["commands"][command_];
    if (command["exit_code"] != 0) return {Status::failed};
    const Json& size = result["profile"]["largest_launch"];
    return {Status::passed,
            Json{command["ended_s"].get<double>() - command["started_s"].get<double>(), size["nodes"], size["ranks"]}
                .dump()};
  }

  // A launch that fails has 0 seconds, if that is allowed.
  std::vector<Prediction> predict(const std::vector<Measurement>& points, const CostValues& costs,
                                  bool may_fail = false) const {
    std::vector<Prediction> predictions;
    const auto work = [&](std::size_t at) { return launch(points[at], costs); };
    run_in_children(points.size(), request_.jobs, work, [&](std::size_t at, const Outcome& outcome) {
      if (outcome.status == Status::defect) throw Defect(outcome.text);
      if (outcome.status == Status::bad_input) points[at].place.fail(outcome.text);
      if (outcome.status == Status::failed && !may_fail)
        points[at].place.fail(fmt::format("the command '{}' does not exit 0", command_));
      const Json figures = outcome.status == Status::passed ? Json::parse(outcome.text) : Json{0, 0, 0};
      predictions.push_back({figures[0], {figures[1], figures[2]}});
      return true;
    });
    tried_();
    return predictions;
  }

  // Errors are relative, and weighted by the measured time, since a profile is used on launches larger than any that
  // was measured. A slight pull towards the initial costs decides between those that the data cannot tell apart.
  double misfit(const CostValues& costs, std::span<const double> logs) const {
    constexpr double pull = 2e-5;
    constexpr double failure = 100;
    double all_seconds = 0;
    for (const Measurement& each : fitted_) all_seconds += each.seconds;
    double total = 0;
    for (const double log : logs) total += pull * log * log;
    const std::vector<Prediction> predictions = predict(fitted_, moved(costs, logs), true);
    for (std::size_t at = 0; at < fitted_.size(); ++at) {
      const double squared =
          predictions[at].seconds > 0 ? std::pow(std::log(predictions[at].seconds / fitted_[at].seconds), 2) : failure;
      total += squared * fitted_[at].seconds / all_seconds;
    }
    return total;
  }

  static CostValues moved(CostValues costs, std::span<const double> logs) {
    auto log = logs.begin();
    for (auto& entry : costs) entry.second = scaled(entry.second, std::exp(*log++));
    return costs;
  }

  CostValues named_costs() const {
    std::vector<std::string_view> names;
    for (const auto& entry : initial_) names.emplace_back(entry.first);
    CostValues costs;
    for (const std::string& name : request_.costs) {
      position_of("cost", name, names);
      if ((costs[name] = initial_.at(name)) == 0s)
        throw InputError(fmt::format("{} starts at 0, and cannot be scaled", name));
    }
    predict(fitted_, {});
    return costs;
  }

  CostValues sensitive_costs() const {
    constexpr double least_effect = 1.05;  // of doubling a cost
    const std::vector<Prediction> base = predict(fitted_, {});
    const auto is_still = [](const Prediction& a, const Prediction& b) { return b.seconds < a.seconds * least_effect; };
    CostValues costs;
    for (const auto& [name, cost] : initial_) {
      if (!std::ranges::equal(base, predict(fitted_, {{name, 2 * cost}}, true), is_still)) costs[name] = cost;
    }
    if (costs.empty()) throw InputError("no cost has much effect on these launches; name some with --fit");
    return costs;
  }

  // A scenario that names the new profile no longer gets the old one's.
  CostValues changed_costs() const {
    CostValues changed = initial_;
    const CostValues built_in = Scenario::built_in_costs();
    std::erase_if(changed, [&](const auto& entry) { return built_in.at(entry.first) == entry.second; });
    return changed;
  }

  const CalibrationRequest& request_;
  const std::function<void()>& tried_;
  std::string command_;
  CostValues initial_;
  std::vector<Measurement> all_;
  std::vector<Measurement> fitted_;
};

}  // namespace

Calibration calibrate(const CalibrationRequest& request, const std::function<void()>& tried) {
  return Calibrator(request, tried).run();
}

}  // namespace launchsim::study
