#include "sim/study/summary.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <boost/math/distributions/students_t.hpp>
#include <fmt/format.h>

#include "sim/formats/table.h"
#include "sim/study/csv.h"

namespace launchsim::study {
namespace {

std::optional<double> number_in(std::string_view cell) {
  return cell == "true" ? 1 : cell == "false" ? 0 : parse_finite(cell);
}

std::string aligned(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  const auto width_of = [](const std::string& cell) {
    return cell.size() - (cell.find("±") != std::string::npos ? 1 : 0);
  };
  for (const auto& row : rows) {
    for (std::size_t at = 0; at < row.size(); ++at) widths[at] = std::max(widths[at], width_of(row[at]));
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t at = 0; at < row.size(); ++at)
      text += fmt::format("{:>{}}", row[at], widths[at] + (at == 0 ? 0 : 2));
    text += '\n';
  }
  return text;
}

std::string estimate_text(const Estimate& estimate, std::size_t runs) {
  if (estimate.count == 0) return "-";
  std::string text = fmt::format("{:.5g}", estimate.mean);
  if (estimate.margin) text += fmt::format(" ± {:.2g}", *estimate.margin);
  return estimate.count == runs ? text : fmt::format("{} ({} runs)", text, estimate.count);
}

}  // namespace

Estimate estimate_mean(const std::vector<double>& values) {
  if (values.empty()) return {};
  const auto count = static_cast<double>(values.size());
  // From the first value, so that equal values have exactly no spread.
  double offset = 0;
  for (const double value : values) offset += (value - values.front()) / count;
  Estimate estimate{values.size(), values.front() + offset};
  if (values.size() == 1) return estimate;
  double squares = 0;
  for (const double value : values) squares += (value - estimate.mean) * (value - estimate.mean);
  estimate.margin = quantile(boost::math::students_t(count - 1), 0.975) * std::sqrt(squares / (count - 1) / count);
  return estimate;
}

SweepSummary::SweepSummary(const Records& rows) {
  const auto header = csv_cells_of(rows.title.preamble);
  const auto seed = std::ranges::find(header, "seed") - header.begin();
  params_.assign(header.begin() + 1, header.begin() + seed);
  measures_.assign(header.begin() + seed + 1, std::ranges::find(header, "digest"));
  for (auto line = rows.lines.begin(); line != rows.lines.end();) {
    Point& point = points_.emplace_back();
    std::vector<std::vector<double>> samples(measures_.size());
    for (; line != rows.lines.end(); ++line) {
      const auto cells = csv_cells_of(*line);
      const std::vector<std::string> values(cells.begin() + 1, cells.begin() + seed);
      if (point.runs != 0 && values != point.values) break;
      point.values = values;
      ++point.runs;
      for (std::size_t at = 0; at < measures_.size(); ++at) {
        if (const auto number = number_in(cells[seed + 1 + at])) samples[at].push_back(*number);
      }
    }
    for (const auto& sample : samples) point.estimates.push_back(estimate_mean(sample));
  }
}

std::string SweepSummary::csv() const {
  const char* comma = params_.empty() ? "" : ",";
  std::string text = fmt::format("{}{}column,runs,mean,low_95,high_95\n", fmt::join(params_, ","), comma);
  for (const Point& point : points_) {
    for (std::size_t at = 0; at < measures_.size(); ++at) {
      const auto& [count, mean, margin] = point.estimates[at];
      if (count == 0) continue;
      text += fmt::format("{}{}{},{},{:.9g},{}\n", fmt::join(point.values, ","), comma, measures_[at], count, mean,
                          margin ? fmt::format("{:.9g},{:.9g}", mean - *margin, mean + *margin) : ",");
    }
  }
  return text;
}

std::string SweepSummary::table() const {
  std::vector<std::vector<std::string>> rows{params_};
  rows[0].emplace_back("runs");
  for (const Point& point : points_) rows.emplace_back(point.values).push_back(std::to_string(point.runs));
  bool asked_for = true;  // those come before the standard columns
  for (std::size_t at = 0; at < measures_.size(); ++at) {
    const std::string& name = measures_[at];
    asked_for &= !name.ends_with("_outcome") && name != "workload_submitted" && name != "findings";
    if (!asked_for && !name.ends_with("_took_s") && name != "wait_p50_s" && name != "utilisation") continue;
    if (std::ranges::all_of(points_, [&](const Point& point) { return point.estimates[at].count == 0; })) continue;
    rows[0].push_back(name);
    for (std::size_t row = 0; row < points_.size(); ++row) {
      rows[row + 1].push_back(estimate_text(points_[row].estimates[at], points_[row].runs));
    }
  }
  const bool repeated = points_.front().runs > 1;
  return aligned(rows) +
         (repeated ? "Means over the seeds, with 95% confidence intervals; `passed` is a share.\n" : "");
}

}  // namespace launchsim::study
