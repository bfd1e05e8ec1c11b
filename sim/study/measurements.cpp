#include "sim/study/measurements.h"

#include <algorithm>
#include <map>

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/core.h>

#include "models/core/text.h"
#include "sim/formats/form.h"
#include "sim/formats/table.h"

namespace launchsim::study {
namespace {

// By column; empty for those that are no param.
std::vector<std::string> param_columns(const Table& table, const Value& params) {
  std::vector<std::string_view> known{"seconds", "held_out", ""};
  const std::size_t reserved = known.size();
  for (const Value& param : params.items) known.emplace_back(param.key);
  std::vector<std::string> names;
  for (const std::string& column : table.header()) {
    const auto found = std::ranges::find_if(known, [&](auto name) { return equal_ignoring_case(name, column); });
    if (found == known.end()) {
      std::erase(known, "");
      throw InputError(unknown_name("column", column, known));
    }
    names.emplace_back(static_cast<std::size_t>(found - known.begin()) < reserved ? "" : *found);
  }
  return names;
}

bool is_yes(const std::string& cell) {
  return position_of("held_out", boost::to_lower_copy(cell), {"no", "yes", "false", "true", "0", "1", ""}) % 2 == 1;
}

void hold_out_the_slowest(std::vector<Measurement>& measurements) {
  std::map<std::vector<std::string>, double> slowest;
  for (const Measurement& each : measurements) slowest[each.settings] = std::max(slowest[each.settings], each.seconds);
  std::vector<double> times;
  times.reserve(slowest.size());
  for (const auto& point : slowest) times.push_back(point.second);
  std::ranges::sort(times);
  const double last_fitted = times[times.size() - 1 - (times.size() + 2) / 4];
  for (Measurement& each : measurements) each.held_out = slowest[each.settings] > last_fitted;
}

}  // namespace

std::vector<Measurement> read_measurements(const std::filesystem::path& path, const Value& params) {
  const Place file{.file = path.string()};
  Table table(path, "seconds");
  const std::vector<std::string> names = file.blame([&] { return param_columns(table, params); });
  const std::size_t seconds = table.require("seconds");
  const auto held_out = table.find("held_out");
  std::vector<Measurement> measurements;
  while (const auto row = table.next_row()) {
    Measurement& added =
        measurements.emplace_back(Measurement{{}, table.number(*row, seconds), false, table.place_of(*row)});
    if (added.seconds <= 0) added.place.fail("seconds must be above 0");
    if (measurements.size() > max_measurements)
      added.place.fail(fmt::format("there are more than {} rows", max_measurements));
    if (held_out) added.held_out = added.place.blame([&] { return is_yes(table.text(*row, *held_out)); });
    for (std::size_t column = 0; column < names.size(); ++column) {
      if (!names[column].empty()) added.settings.push_back(names[column] + '=' + table.text(*row, column));
    }
  }
  if (!held_out && !measurements.empty()) hold_out_the_slowest(measurements);
  if (std::ranges::all_of(measurements, &Measurement::held_out)) file.fail("there is no row to fit");
  return measurements;
}

}  // namespace launchsim::study
