#include "sim/study/columns.h"

#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "models/core/text.h"
#include "sim/launchers/slurm/workload/job_ledger.h"
#include "sim/report/critical_path.h"
#include "sim/report/json_text.h"
#include "sim/report/phase_clock.h"

namespace launchsim::study {
namespace {

Json value_at(const Json& result, const std::string& pointer) {
  const Json* found = follow_pointer(result, pointer);
  return found != nullptr ? *found : Json();
}

std::string plain_text(const Json& value) {
  if (value.is_null()) return {};
  if (value.is_string()) return value;
  if (value.is_object() && value.contains("kind")) return plain_text(value["kind"]);
  if (!value.is_array()) return json_text(value);
  std::set<std::string> items;
  for (const Json& item : value) items.insert(plain_text(item));
  return fmt::format("{}", fmt::join(items, " "));
}

void add_command_columns(const std::string& name, bool with_path, std::vector<Column>& columns) {
  const std::string at = (Json::json_pointer("/commands") / name).to_string();
  columns.push_back({name + "_outcome", at + "/outcome"});
  columns.push_back({name + "_exit_code", at + "/exit_code"});
  columns.push_back({name + "_took_s", at + "/ended_s", at + "/started_s"});
  for (const Phase phase : all_phases) {
    columns.push_back(
        {fmt::format("{}_{}_s", name, name_of(phase)), fmt::format("{}/phases_s/{}", at, name_of(phase))});
  }
  if (!with_path) return;
  for (const std::string_view part : path_parts) {
    columns.push_back({fmt::format("{}_path_{}_s", name, part), fmt::format("{}/critical_path/split_s/{}", at, part)});
  }
}

void add_workload_columns(std::vector<Column>& columns) {
  for (const std::string key :
       {"submitted", "rejected", "completed", "failed", "unfinished", "restarts", "false_failures"}) {
    columns.push_back({"workload_" + key, "/workload/" + key});
  }
  for (const char* time : {"wait", "launch", "detection"}) {
    for (const char* rank : {"p50", "p90", "p99", "max"}) {
      columns.push_back({fmt::format("{}_{}_s", time, rank), fmt::format("/workload/{}_s/{}", time, rank)});
    }
  }
  for (const std::string key : {"utilisation", "controller_load", "controller_messages"}) {
    columns.push_back({key, "/workload/" + key});
  }
  for (const std::string_view use : slurm::time_use_names) {
    columns.push_back({fmt::format("{}_node_s", use), fmt::format("/workload/node_time_s/{}", use)});
  }
}

}  // namespace

std::string Column::text_in(const Json& result) const {
  const Json value = value_at(result, pointer);
  if (since.empty()) return plain_text(value);
  const Json origin = value_at(result, since);
  if (!value.is_number() || !origin.is_number()) return {};
  return plain_text(std::round((value.get<double>() - origin.get<double>()) * 1e9) / 1e9);
}

Column parse_column(std::string_view text) {
  constexpr std::string_view since = " since ";
  const std::size_t equals = text.find("=/");
  if (equals == 0 || equals == std::string_view::npos) {
    throw InputError(fmt::format("--column {:.80}: expected NAME=/POINTER, or NAME=/POINTER since /POINTER", text));
  }
  const std::size_t middle = std::min(text.find(since, equals), text.size());
  return {std::string(text.substr(0, equals)), std::string(text.substr(equals + 1, middle - equals - 1)),
          std::string(trimmed(text.substr(std::min(middle + since.size(), text.size()))))};
}

std::vector<Column> standard_columns(const Scenario& scenario, bool has_workload) {
  std::vector<Column> columns;
  for (const PlannedCommand& command : scenario.plan().commands)
    add_command_columns(command.name, !has_workload, columns);
  if (has_workload) add_workload_columns(columns);
  columns.insert(columns.end(), {{"findings", "/findings"},
                                 {"busiest_process", "/summary/busiest/process"},
                                 {"busiest_host", "/summary/busiest/host"},
                                 {"busiest_cpu_s", "/summary/busiest/cpu_s"},
                                 {"jobs_completed", "/summary/jobs_completed"},
                                 {"ranks_started", "/summary/ranks_started"},
                                 {"messages", "/summary/messages"},
                                 {"ended_s", "/ended_s"},
                                 {"extrapolated", "/profile/extrapolated"},
                                 {"approximations", "/approximations"},
                                 {"digest", "/digest"}});
  return columns;
}

}  // namespace launchsim::study
