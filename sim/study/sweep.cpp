#include "sim/study/sweep.h"

#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "models/core/text.h"
#include "sim/study/columns.h"
#include "sim/study/csv.h"

namespace launchsim::study {
namespace {

struct Axis {
  std::string name;
  std::vector<std::string> values;
};

// Commas inside brackets or quotation marks, as in a host list or JSON, belong to the value.
Axis parse_axis(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos || equals + 1 == text.size()) {
    throw InputError(fmt::format("--vary {:.80}: expected NAME=A,B,...", text));
  }
  Axis axis{text.substr(0, equals), {""}};
  int depth = 0;
  bool quoted = false;
  for (const char letter : text.substr(equals + 1)) {
    quoted ^= letter == '"';
    if (!quoted) depth += letter == '[' || letter == '{' ? 1 : letter == ']' || letter == '}' ? -1 : 0;
    if (letter == ',' && depth == 0 && !quoted) {
      axis.values.emplace_back();
    } else {
      axis.values.back() += letter;
    }
  }
  if (std::set(axis.values.begin(), axis.values.end()).size() != axis.values.size()) {
    throw InputError(fmt::format("--vary {}: a value is given twice", axis.name));
  }
  return axis;
}

class Sweep {
 public:
  explicit Sweep(const SweepRequest& request) : request_(request), runs_(request.seeds) {
    for (const std::string& text : request.varied) {
      runs_ *= axes_.emplace_back(parse_axis(text)).values.size();
      if (runs_ > max_runs) throw InputError(fmt::format("a sweep has at most {} runs", max_runs));
    }
    for (const std::string& text : request.columns) columns_.push_back(parse_column(text));
    const Scenario first(source_of(0));
    first_seed_ = first.plan().seed;
    const bool has_workload = parse_json(request.source.text, request.source.file).find("workload") != nullptr;
    request_.options.critical_path = !has_workload;
    for (Column& column : standard_columns(first, has_workload)) columns_.push_back(std::move(column));
    try_each_value();
  }

  JournalTitle title() const {
    std::vector<std::string> names{"run"};
    for (const Axis& axis : axes_) names.push_back(axis.name);
    names.insert(names.end(), {"seed", "passed"});
    for (const Column& column : columns_) names.push_back(column.name);
    names.emplace_back("error");
    std::set<std::string> seen;
    for (std::string& name : names) {
      if (!seen.insert(name).second) throw InputError(fmt::format("two columns would be called '{}'", name));
      name = csv_cell(name);
    }
    const std::string settings = fmt::format("{}\n{}\n{} {}", fmt::join(request_.varied, "\n"),
                                             fmt::join(request_.columns, "\n"), request_.seeds, request_.options.exact);
    return {"sweep", fingerprint_of(request_.source, settings), runs_, fmt::format("{}", fmt::join(names, ","))};
  }

  Outcome work(std::size_t run) const {
    ScenarioSource source = source_of(run);
    source.seed = seed_of(run);
    Scenario scenario(source);
    const Json result = run_scenario(scenario, request_.options);
    Outcome outcome{status_of(result)};
    for (const Column& column : columns_) outcome.text += csv_cell(column.text_in(result)) + ',';
    return outcome;
  }

  std::string line_of(std::size_t run, const Outcome& outcome) const {
    if (outcome.status == Status::bad_input) refuse(run, outcome.text);
    std::string line = std::to_string(run + 1);
    for (const std::string& value : values_of(run)) line += ',' + csv_cell(value);
    return fmt::format("{},{},{},{}", line, seed_of(run), outcome.status == Status::passed,
                       outcome.completed() ? outcome.text : std::string(columns_.size(), ',') + csv_cell(outcome.text));
  }

 private:
  std::uint64_t seed_of(std::size_t run) const { return first_seed_ + run % request_.seeds; }

  std::vector<std::string> values_of(std::size_t run) const {
    std::vector<std::string> values(axes_.size());
    std::size_t point = run / request_.seeds;
    for (std::size_t at = axes_.size(); at-- > 0; point /= axes_[at].values.size()) {
      values[at] = axes_[at].values[point % axes_[at].values.size()];
    }
    return values;
  }

  ScenarioSource source_of(std::size_t run) const {
    ScenarioSource source = request_.source;
    const std::vector<std::string> values = values_of(run);
    for (std::size_t at = 0; at < axes_.size(); ++at) source.settings.push_back(axes_[at].name + '=' + values[at]);
    return source;
  }

  [[noreturn]] void refuse(std::size_t run, std::string_view why) const {
    throw InputError(fmt::format("with {}: {}", fmt::join(source_of(run).settings, " "), why));
  }

  void try_each_value() const {
    std::size_t stride = runs_;
    for (const Axis& axis : axes_) {
      stride /= axis.values.size();
      for (std::size_t at = 1; at < axis.values.size(); ++at) {
        try {
          const Scenario scenario(source_of(at * stride));
        } catch (const InputError& error) {
          refuse(at * stride, error.what());
        }
      }
    }
  }

  SweepRequest request_;
  std::size_t runs_;
  std::vector<Axis> axes_;
  std::vector<Column> columns_;
  std::uint64_t first_seed_ = 1;
};

}  // namespace

Campaign plan_sweep(const SweepRequest& request) {
  const auto sweep = std::make_shared<const Sweep>(request);
  return {sweep->title(), [sweep](std::size_t run) { return sweep->work(run); },
          [sweep](std::size_t run, const Outcome& outcome) { return sweep->line_of(run, outcome); }};
}

Status status_of_sweep(const Records& rows) {
  const auto header = csv_cells_of(rows.title.preamble);
  const auto passed = static_cast<std::size_t>(std::ranges::find(header, "passed") - header.begin());
  Status worst = Status::passed;
  for (const std::string& line : rows.lines) {
    const auto cells = csv_cells_of(line);
    if (cells.size() != header.size()) throw InputError(fmt::format("the row '{:.60}' has been altered", line));
    if (cells.at(passed) != "true") worst = std::max(worst, cells.back().empty() ? Status::failed : Status::defect);
  }
  return worst;
}

}  // namespace launchsim::study
