#include "sim/cli/run_files.h"

#include <nlohmann/json.hpp>

#include "sim/cli/progress.h"
#include "sim/page/run_page.h"
#include "sim/report/trace.h"
#include "sim/report/trace_events.h"
#include "sim/run/provenance.h"

namespace launchsim::cli {
namespace {

class Traces {
 public:
  Traces(const Scenario& scenario, const RunPaths& paths, std::vector<Observer*>& observers) {
    if (!paths.trace.empty()) observers.push_back(&lines_.emplace(scenario, lines_file_.emplace(paths.trace)));
    if (paths.trace_events.empty()) return;
    observers.push_back(&events_.emplace(scenario.hosts(), events_file_.emplace(paths.trace_events)));
  }

  void commit() {
    if (lines_file_) lines_file_->commit();
    if (events_) events_->finish();
    if (events_file_) events_file_->commit();
  }

 private:
  std::optional<OutputFile> lines_file_;
  std::optional<OutputFile> events_file_;
  std::optional<TraceWriter> lines_;
  std::optional<TraceEventWriter> events_;
};

Json run_with_traces(Scenario& scenario, RunOptions options, const RunPaths& paths) {
  Traces traces(scenario, paths, options.observers);
  RunProgress progress;
  options.observers.push_back(&progress);
  try {
    Json result = run_scenario(scenario, options);
    traces.commit();
    return result;
  } catch (const Defect&) {
    traces.commit();
    throw;
  }
}

}  // namespace

Json run_into_files(Scenario& scenario, const ScenarioSource& source, RunOptions options, const RunPaths& paths) {
  const bool path_wanted = options.critical_path;
  page::RunPage page(scenario.hosts());
  if (!paths.report.empty()) {
    require_writable(paths.report);
    options.observers.push_back(&page);
    options.critical_path = true;
  }
  if (!paths.scenario.empty()) write_file(paths.scenario, source.text);
  Json result = run_with_traces(scenario, options, paths);
  add_provenance(result, source, scenario);
  if (paths.report.empty()) return result;
  write_file(paths.report, page.html(result));
  // Asking for a page does not change the result.
  for (Json& command : result["commands"]) {
    if (!path_wanted) command.erase("critical_path");
  }
  return result;
}

}  // namespace launchsim::cli
