#include "sim/report/account.h"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "models/core/quantity.h"
#include "sim/faults/fault.h"
#include "sim/report/json_text.h"
#include "sim/report/phase_clock.h"

namespace launchsim {
namespace {

using Lines = std::vector<std::string>;

std::string plain(const Json& value) { return value.is_string() ? value.get<std::string>() : json_text(value); }
std::string span_of(double seconds) { return format_duration(from_seconds(seconds)); }

std::string comma_list(const Json& list) {
  Lines items;
  for (const Json& item : list) items.push_back(plain(item));
  return fmt::format("{}", fmt::join(items, ", "));
}

// The middle of a long list gives way to a line that says where to find it.
Lines abridged(Lines lines, std::size_t most) {
  if (lines.size() <= most) return lines;
  const std::size_t left_out = lines.size() - most + 1;
  const auto first = lines.begin() + most / 2;
  *first = fmt::format("... {} more; see --json", left_out);
  lines.erase(first + 1, first + left_out);
  return lines;
}

void add_block(Lines& page, const std::string& heading, const Lines& body) {
  if (body.empty()) return;
  if (!page.empty()) page.emplace_back();
  page.push_back(heading);
  for (const std::string& line : body) page.push_back("  " + line);
}

Lines command_lines(const Json& command, double run_end) {
  Lines lines{outcome_line(command, run_end)};
  if (command.contains("outlook")) lines.push_back(plain(command["outlook"]["text"]));
  Lines phases;
  for (const Phase phase : all_phases) {
    std::string name(name_of(phase));
    const auto seconds = command["phases_s"].find(name);
    std::replace(name.begin(), name.end(), '_', '-');
    if (seconds != command["phases_s"].end()) phases.push_back(fmt::format("{} {}", name, span_of(*seconds)));
  }
  if (!phases.empty()) lines.push_back(fmt::format("{}", fmt::join(phases, ", ")));
  for (const std::string& wait : abridged(command.value("waiting", Lines()), 8)) lines.push_back("- " + wait);
  for (const std::string& line : abridged(command["output"], 6)) lines.push_back("| " + line);
  return lines;
}

void add_commands(Lines& page, const Json& result) {
  constexpr std::size_t most_commands = 8;
  const Json& commands = result["commands"];
  std::vector<std::pair<double, std::string>> order;
  for (const auto& item : commands.items()) {
    const Json& started = item.value()["started_s"];
    order.emplace_back(started.is_null() ? to_seconds(never) : started.get<double>(), item.key());
  }
  std::sort(order.begin(), order.end());
  Lines brief;
  for (const auto& [started, name] : order) {
    const Lines lines = command_lines(commands[name], result["ended_s"]);
    if (order.size() > most_commands) {
      brief.push_back(fmt::format("{}: {}", name, lines.front()));
    } else {
      add_block(page, fmt::format("{}: {}", name, plain(commands[name]["run"])), lines);
    }
  }
  add_block(page, "Commands", abridged(brief, 20));
}

Lines job_lines(const Json& jobs) {
  Lines ids;
  for (const auto& item : jobs.items()) ids.push_back(item.key());
  std::ranges::stable_sort(ids, {}, [](const std::string& id) { return id.size(); });
  Lines lines;
  for (const std::string& id : ids) {
    const Json& job = jobs[id];
    lines.push_back(fmt::format("{}: {}, exit code {}, derived {}", id, plain(job.value("state", Json())),
                                plain(job.value("exit_code", Json())), plain(job.value("derived_exit_code", Json()))));
  }
  return abridged(lines, 6);
}

Lines workload_lines(const Json& workload) {
  const auto count = [&](const char* key) { return plain(workload[key]); };
  Lines lines{fmt::format("{} submitted: {} completed, {} failed, {} unfinished, {} rejected; {} restarts",
                          count("submitted"), count("completed"), count("failed"), count("unfinished"),
                          count("rejected"), count("restarts"))};
  for (const std::string time : {"wait", "launch", "detection"}) {
    const Json& spread = workload[time + "_s"];
    if (spread["count"] == 0) continue;
    lines.push_back(
        fmt::format("{}: median {}, 99th percentile {}", time, span_of(spread["p50"]), span_of(spread["p99"])));
  }
  lines.push_back(fmt::format("utilisation {:.1f}%, controller load {:.3g}%",
                              100 * workload["utilisation"].get<double>(),
                              100 * workload["controller_load"].get<double>()));
  Lines uses;
  for (const auto& use : workload["node_time_s"].items()) {
    if (use.value() > 0) uses.push_back(fmt::format("{} {:.2f}", use.key(), use.value().get<double>() / 3600));
  }
  if (!uses.empty()) lines.push_back(fmt::format("node-hours: {}", fmt::join(uses, ", ")));
  return lines;
}

Lines timeline_lines(const Json& timeline) {
  Lines lines;
  for (const Json& entry : timeline) {
    lines.push_back(fmt::format("{:9.3f}s  {}", entry["at_s"].get<double>(), plain(entry["text"])));
  }
  return abridged(lines, 20);
}

Lines step_lines(const Json& steps) {
  Lines lines;
  for (const Json& step : steps) {
    if (step["after_silence"] == true) lines.push_back(fmt::format("{:14}(nothing tells of it, until)", ""));
    const std::string who = step["who"];
    lines.push_back(fmt::format("{:11.6f}s  {}{}{}", step["at_s"].get<double>(), who, who.empty() ? "" : ": ",
                                plain(step["text"])));
  }
  return abridged(lines, 40);
}

std::string text_of_page(const Lines& page) {
  std::string text;
  for (const std::string& line : page) text += printable(line) + '\n';
  return text;
}

Lines finding_lines(const Json& findings) {
  Lines lines;
  for (const Json& finding : findings) lines.push_back(plain(finding["kind"]) + ": " + plain(finding["text"]));
  return abridged(lines, 10);
}

std::string rule_words(const Json& rule) {
  if (!rule.contains("min") && !rule.contains("max")) return json_text(rule);
  return !rule.contains("max")   ? "at least " + plain(rule["min"])
         : !rule.contains("min") ? "at most " + plain(rule["max"])
                                 : fmt::format("{} to {}", plain(rule["min"]), plain(rule["max"]));
}

std::string verdict_line(const Json& verdict) {
  const std::string found = verdict.contains("found") ? json_text(verdict["found"]) : "absent";
  std::string line = fmt::format("{} is {:.200}", plain(verdict["pointer"]), found);
  const Json& rule = verdict["expected"];
  if (rule.contains("since")) line += " after " + plain(rule["since"]);
  if (verdict["held"] == true && verdict["found"] == rule) return line;
  return fmt::format("{}, expected {:.200}", line, rule_words(rule));
}

Lines check_lines(const Json& result) {
  Lines lines;
  for (const Json& verdict : result["expectations"]) {
    if (verdict["held"] == true) lines.push_back("ok    " + verdict_line(verdict));
  }
  for (const std::string& failure : failures_of(result)) lines.push_back("FAIL  " + failure);
  return lines;
}

}  // namespace

std::string outcome_line(const Json& command, double run_end) {
  const Json& outcome = command["outcome"];
  if (outcome == "not_started") return "never started";
  if (outcome == "hung") return "hung: nothing that is pending can end it";
  const double end = command["ended_s"].is_null() ? run_end : command["ended_s"].get<double>();
  const std::string took = span_of(end - command["started_s"].get<double>());
  if (outcome == "running") return fmt::format("still running after {}", took);
  if (outcome == "lost") return fmt::format("lost with its host after {}", took);
  const std::string rule = command["exit_rule"].is_null() ? "" : ": " + plain(command["exit_rule"]);
  return fmt::format("exit code {} after {}{}", plain(command["exit_code"]), took, rule);
}

std::vector<std::string> failures_of(const Json& result) {
  Lines lines;
  for (const Json& verdict : result["expectations"]) {
    if (verdict["held"] == false) lines.push_back(verdict_line(verdict));
  }
  for (const auto& fault : result["faults"].items()) {
    if (!fault.value()["fired_s"].is_null()) continue;
    std::string& line = lines.emplace_back(fmt::format("the fault '{}' never fired", fault.key()));
    for (const FaultKind& kind : fault_kinds()) {
      if (fault.value()["kind"] == kind.name) line += fmt::format(" ({}: {})", kind.name, kind.help);
    }
  }
  return lines;
}

std::string account_of(const Json& result) {
  Lines page;
  if (const std::string description = result["description"]; !description.empty()) page.push_back(description);
  add_commands(page, result);
  add_block(page, "Jobs", job_lines(result["jobs"]));
  if (result.contains("workload")) add_block(page, "Workload", workload_lines(result["workload"]));
  add_block(page, "Timeline", timeline_lines(result["timeline"]));
  add_block(page, "Findings", finding_lines(result["findings"]));
  add_block(page, "Expectations", check_lines(result));
  if (!page.empty()) page.emplace_back();
  if (!result["ignored"].empty()) page.push_back("Ignored: " + comma_list(result["ignored"]));
  if (const Json& profile = result["profile"]; profile["extrapolated"] == true) {
    page.push_back(fmt::format("Times are extrapolated: the profile '{}' was fitted on up to {} nodes and {} ranks",
                               plain(profile["name"]), plain(profile["fitted_up_to"]["nodes"]),
                               plain(profile["fitted_up_to"]["ranks"])));
  }
  if (result["repeatable"] == false) page.emplace_back("Not repeatable: real processes followed the wall clock");
  if (!result["approximations"].empty()) {
    page.push_back("Shortcuts, which --exact turns off: " + comma_list(result["approximations"]));
  }
  page.push_back(fmt::format("{} at {} of simulated time (seed {}, digest {})",
                             result["passed"] == true ? "Passed" : "FAILED", span_of(result["ended_s"]),
                             plain(result["seed"]), plain(result["digest"])));
  return text_of_page(page);
}

std::string explanation_of(const Json& result) {
  Lines page;
  if (const std::string description = result["description"]; !description.empty()) page.push_back(description);
  for (const Json& chain : result["explanation"]) {
    const std::string start =
        chain["fault"].is_null() ? "a rank's own failure" : fmt::format("the fault '{}'", plain(chain["fault"]));
    const std::string end =
        chain["reaches"].is_null() ? ", which no command hears of" : " to " + plain(chain["reaches"]);
    add_block(page, fmt::format("From {}{}", start, end), step_lines(chain["steps"]));
  }
  if (result["explanation"].empty()) page.emplace_back("No fault fired, and no rank failed.");
  add_commands(page, result);
  add_block(page, "Jobs", job_lines(result["jobs"]));
  add_block(page, "Findings", finding_lines(result["findings"]));
  add_block(page, "Failed", failures_of(result));
  return text_of_page(page);
}

std::string printable(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char byte) { return byte < ' '; }, ' ');
  return text;
}

}  // namespace launchsim
