#include "sim/launchers/orte/report.h"

#include <algorithm>

#include <nlohmann/json.hpp>

namespace launchsim::orte {
namespace {

Json nullable(std::optional<int> code) { return code ? Json(*code) : Json(); }

Json error_json(const Account::Error& error) {
  Json json{{"state", proc_states().name_of(error.state)},
            {"at_s", to_seconds(error.at)},
            {"host", error.host},
            {"exit_code", error.exit_code}};
  json[error.job == 0 ? "daemon" : "rank"] = error.rank;
  if (error.job != 0) json["job"] = error.job;
  return json;
}

}  // namespace

void Reporter::add(const ProcessInfo& mpirun, std::shared_ptr<const Account> account,
                   std::vector<std::string> unrecorded) {
  if (mpirun.command != CommandId::none) runs_[mpirun.command] = {mpirun.id, std::move(account), std::move(unrecorded)};
}

void Reporter::observe(const Event& event) {
  const auto* exited = std::get_if<fact::Exited>(&event.fact);
  if (exited == nullptr || exited->lost_with_host || event.process->role == Role::rank) return;
  const ProcessInfo& process = *event.process;
  const auto found = runs_.find(process.command);
  if (found == runs_.end()) return;
  Run& run = found->second;
  const int code = exited->status.shell_code();
  if (process.id == run.mpirun) run.exit_code = code;
  if (process.name == "srun" && process.parent == run.mpirun) run.step_exit_code = code;
  if (process.name == "orted") run.daemon_exits[code].push_back(process.host);
}

void Reporter::write(const Catalog& catalog, Json& result) const {
  for (const auto& [command, run] : runs_) {
    const Account& account = *run.account;
    Json& entry = result["commands"][catalog.command_name(command)];
    entry["job_states"] = Json::array();
    for (const JobState state : account.job_states) entry["job_states"].push_back(job_states().name_of(state));
    entry["first_error"] = account.first_error ? error_json(*account.first_error) : Json();
    Json daemons = Json::object();
    for (auto [code, hosts] : run.daemon_exits) {
      std::ranges::sort(hosts);
      daemons[std::to_string(code)] = catalog.hosts().compress(hosts);
    }
    entry["mpirun"] = {{"exit_code", nullable(run.exit_code)},
                       {"step_exit_code", nullable(run.step_exit_code)},
                       {"daemon_exit_codes", std::move(daemons)},
                       {"restarts", account.restarts},
                       {"relocations", account.relocations},
                       {"checkpoints", account.checkpoints},
                       {"read_from_source_not_recorded", run.unrecorded}};
    const Layout* layout = account.relocated_layout.get();
    for (std::uint32_t node = 0; layout != nullptr && node < layout->node_count(); ++node) {
      entry["mpirun"]["placement"][catalog.hosts()[layout->hosts()[node]].name] = format_ranges(layout->ranks_on(node));
    }
  }
}

}  // namespace launchsim::orte
