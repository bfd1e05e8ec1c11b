#include <filesystem>
#include <set>

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "sim/cli/arguments.h"
#include "sim/cli/examples.h"
#include "sim/cli/progress.h"
#include "sim/formats/files.h"
#include "sim/report/account.h"
#include "sim/report/junit.h"
#include "sim/run/children.h"

namespace launchsim::cli {
namespace {

struct TestArguments {
  std::vector<std::string> paths;
  ScenarioSource source;
  RunOptions options;
  std::string junit;
  unsigned jobs = 1;
};

void add_scenarios_under(const std::string& path, std::set<std::string>& files) try {
  const bool is_example = std::ranges::count(example_names(), path) > 0;
  if ((is_example || std::filesystem::exists(path)) && !std::filesystem::is_directory(path)) {
    files.insert(path);
    return;
  }
  bool any = false;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(path)) {
    const std::string file = entry.path();
    if (entry.is_directory() || !file.ends_with(".json") || file.ends_with(".schema.json")) continue;
    files.insert(file);
    any = true;
  }
  if (!any) throw InputError(fmt::format("there is no .json file under {}", path));
} catch (const std::filesystem::filesystem_error& error) {
  throw InputError(fmt::format("cannot read {}: {}", path, error.code().message()));
}

Outcome test_file(const std::string& file, ScenarioSource source, const RunOptions& options) {
  source.file = file;
  source.text = read_file_or_example(file);
  Scenario scenario(source);
  const Json result = run_scenario(scenario, options);
  return {status_of(result), fmt::format("{}", fmt::join(failures_of(result), "\n  "))};
}

TestCase::Verdict verdict_of(const Outcome& outcome) {
  if (!outcome.completed()) return TestCase::Verdict::error;
  return outcome.status == Status::passed ? TestCase::Verdict::passed : TestCase::Verdict::failure;
}

Status test_all(const TestArguments& arguments) {
  std::set<std::string> found;
  for (const std::string& path : arguments.paths) add_scenarios_under(path, found);
  const std::vector<std::string> files(found.begin(), found.end());
  for (const std::string& file : files) refuse_to_overwrite(file, arguments.junit);
  std::optional<OutputFile> junit;
  if (!arguments.junit.empty()) junit.emplace(arguments.junit);

  std::vector<TestCase> cases;
  Status worst = Status::passed;
  ProgressLine progress;
  const auto work = [&](std::size_t i) { return test_file(files[i], arguments.source, arguments.options); };
  run_in_children(files.size(), arguments.jobs, work, [&](std::size_t i, const Outcome& outcome) {
    cases.push_back({files[i], verdict_of(outcome), outcome.text});
    worst = std::max(worst, outcome.status);
    if (outcome.status != Status::passed) {
      progress.erase();
      fmt::print("{} {}\n  {}\n", outcome.completed() ? "FAIL" : "ERROR", files[i], outcome.text);
    }
    if (progress.due()) progress.show(fmt::format("{} of {} scenarios", i + 1, files.size()));
    return true;
  });
  progress.erase();
  if (junit) {
    junit->write(junit_xml(cases));
    junit->commit();
  }
  fmt::print("{} of {} scenarios passed\n", std::ranges::count(cases, TestCase::Verdict::passed, &TestCase::verdict),
             files.size());
  return worst;
}

}  // namespace

Action declare_test(CLI::App& command) {
  const auto arguments = std::make_shared<TestArguments>();
  command.description("Runs every scenario under the paths, and lists those that fail");
  command.footer("Example:\n  launchsim test scenarios --junit results.xml");
  command.add_option("PATH", arguments->paths, "Scenarios, or folders of them")->required()->type_name("");
  command.add_option("--junit", arguments->junit, "Writes the outcomes there, as JUnit XML")->type_name("FILE");
  add_jobs_argument(command, arguments->jobs);
  add_run_arguments(command, arguments->options, arguments->source);
  return [arguments] { return test_all(*arguments); };
}

}  // namespace launchsim::cli
