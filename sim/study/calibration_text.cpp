#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "models/core/quantity.h"
#include "sim/report/json_text.h"
#include "sim/study/calibration.h"

namespace launchsim::study {
namespace {

std::optional<double> worst_error(const Calibration& calibration, bool held_out) {
  std::optional<double> worst;
  for (const Calibration::Point& point : calibration.points) {
    if (point.measured.held_out == held_out) worst = std::max(worst.value_or(0), std::abs(point.error()));
  }
  return worst;
}

double to_four_places(double value) { return std::round(value * 1e4) / 1e4; }

}  // namespace

std::string profile_text(const Calibration& calibration, std::string_view description) {
  Json costs = Json::object();
  for (const auto& [name, cost] : calibration.profile) costs[name] = format_duration(cost);
  const auto worst = [&](bool held_out) {
    const auto error = worst_error(calibration, held_out);
    return error ? Json(to_four_places(*error)) : Json();
  };
  std::vector<std::string> points;
  for (const Calibration::Point& point : calibration.points) {
    points.push_back(json_text({{"settings", point.measured.settings},
                                {"measured_s", point.measured.seconds},
                                {"predicted_s", to_four_places(point.predicted)},
                                {"held_out", point.measured.held_out}}));
  }
  return fmt::format(
      "{{\n  \"description\": {},\n  \"costs\": {},\n  \"fitted_up_to\": {},\n  \"errors\": {},\n  \"points\": [\n    "
      "{}\n  ]\n}}\n",
      json_text(description), json_text(costs),
      json_text({{"nodes", calibration.fitted_up_to.nodes}, {"ranks", calibration.fitted_up_to.ranks}}),
      json_text({{"worst_fitted", worst(false)}, {"worst_held_out", worst(true)}}), fmt::join(points, ",\n    "));
}

std::string account_of(const Calibration& calibration) {
  std::string text = "Costs\n";
  for (const auto& [name, cost] : calibration.after) {
    text += fmt::format("  {:<26} {:>9}  was {}\n", name, format_duration(cost),
                        format_duration(calibration.before.at(name)));
  }
  text += "\n  measured  predicted    error\n";
  for (const Calibration::Point& point : calibration.points) {
    text += fmt::format("{:>9.3f}s {:>9.3f}s {:>+7.1f}%  {:<8}  {}\n", point.measured.seconds, point.predicted,
                        100 * point.error(), point.measured.held_out ? "held out" : "fitted",
                        fmt::join(point.measured.settings, " "));
  }
  const auto held_out = worst_error(calibration, true);
  return text + fmt::format("\nWorst error: {:.1f}% fitted, {}\n", 100 * worst_error(calibration, false).value_or(0),
                            held_out ? fmt::format("{:.1f}% held out", 100 * *held_out) : "and no point was held out");
}

}  // namespace launchsim::study
