#include "sim/checks/endings.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "sim/checks/process_group.h"

namespace launchsim {
namespace {

// The processes of a command that are alive.
struct Leftovers {
  ProcessGroup ranks;
  ProcessId first_rank = ProcessId::none;
  ProcessId first_helper = ProcessId::none;  // of a batch job, its script
};

std::map<CommandId, Leftovers> leftovers_in(const World& world) {
  std::map<CommandId, Leftovers> alive;
  for (std::size_t host = 0; host < world.cluster().hosts.size(); ++host) {
    for (const ProcessInfo* process : world.processes_on(static_cast<HostId>(host))) {
      if (process->command == CommandId::none || process->role == Role::daemon) continue;
      Leftovers& left = alive[process->command];
      if (process->role == Role::rank) left.ranks.add(*process);
      ProcessId& first = process->role == Role::rank ? left.first_rank : left.first_helper;
      if (first == ProcessId::none || process->id < first) first = process->id;
    }
  }
  return alive;
}

}  // namespace

void Endings::observe(const Event& event) {
  constexpr std::size_t most_ranks_remembered = 1024;  // those that a hang waits for tend to have ended first
  if (event.process == nullptr) faults_.push_back(event.id);
  if (!std::holds_alternative<fact::Exited>(event.fact)) return;
  const ProcessInfo& process = *event.process;
  if (is_typed_command(process)) returns_[process.command] = {event.id, process.name == "sbatch"};
  if (process.role == Role::rank && ended_.size() < most_ranks_remembered) ended_.emplace(process.id, process);
}

WaitChain Endings::explain(ProcessId process, Json& entry) const {
  WaitChain chain = explain_waits(evidence_.world, evidence_.catalog.hosts(), ended_, process);
  Json& graph = entry["wait_graph"] = {{"edges", chain.edges}};
  for (const WaitChain::Position& position : chain.positions) {
    entry["waiting"].push_back(fmt::format("{}: {}", position.who, position.state));
    graph["nodes"].push_back({{"who", position.who}, {"state", position.state}, {"root", position.root}});
  }
  return chain;
}

void Endings::suspect_hang(CommandId command, const std::string& what, const WaitChain& chain) {
  unless_more_happens_.push_back(
      {"hang", fmt::format("{}: {}", what, chain.root), chain.cause, evidence_.world.now(), command, chain.fault});
}

void Endings::inspect(std::span<const ProcessId> commands, Json& result) {
  for (std::size_t i = 0; i < commands.size(); ++i) {
    if (evidence_.world.find(commands[i]) == nullptr) continue;
    const auto command = static_cast<CommandId>(i + 1);
    const std::string& name = evidence_.catalog.command_name(command);
    suspect_hang(command, name + " will never return", explain(commands[i], result["commands"][name]));
  }
  inspect_leftovers(result);
  if (unless_more_happens_.empty()) inspect_jobs(result);
}

void Endings::inspect_leftovers(Json& result) {
  const World& world = evidence_.world;
  for (const auto& [command, left] : leftovers_in(world)) {
    const std::string& name = evidence_.catalog.command_name(command);
    Json& entry = result["commands"][name];
    if (entry["ended_s"].is_null()) continue;
    if (returns_[command].only_submits) {
      const ProcessId head = left.first_helper != ProcessId::none ? left.first_helper : left.first_rank;
      suspect_hang(command, fmt::format("the job of {} will never end", name), explain(head, entry));
    } else if (left.ranks.size() > 0) {
      entry["orphans"] = left.ranks.size();
      const WaitChain chain = explain_waits(world, evidence_.catalog.hosts(), ended_, left.first_rank);
      const std::string text = fmt::format("{} outlived {}", left.ranks.describe(evidence_.catalog.hosts()), name);
      evidence_.findings.add({"orphans", text, chain.cause, world.now(), command,
                              chain.fault != 0 ? chain.fault : returns_[command].event});
    }
  }
}

void Endings::inspect_jobs(const Json& result) {
  for (const auto& job : result.at("jobs").items()) {
    const std::string state = job.value().value("state", "");
    if (state != "RUNNING" && state != "COMPLETING") continue;
    unless_more_happens_.push_back(
        {"stuck_job", fmt::format("job {} stays {} for ever, and keeps its nodes", job.key(), state),
         "it stays " + state, evidence_.world.now(), CommandId::none, faults_.size() == 1 ? faults_.front() : 0});
  }
}

void Endings::declare_final(Json& result) const {
  for (const Finding& finding : unless_more_happens_) {
    evidence_.findings.add(finding);
    if (finding.command == CommandId::none) continue;
    Json& outcome = result["commands"][evidence_.catalog.command_name(finding.command)]["outcome"];
    if (outcome == "running") outcome = "hung";
  }
}

}  // namespace launchsim
