#include "sim/checks/endings.h"

#include <map>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "sim/checks/process_group.h"
#include "sim/checks/wait_chain.h"

namespace launchsim {

void Endings::inspect(std::span<const ProcessId> commands, Json& result) {
  for (std::size_t i = 0; i < commands.size(); ++i) {
    if (world_.find(commands[i]) == nullptr) continue;
    const auto command = static_cast<CommandId>(i + 1);
    const std::string& name = catalog_.command_name(command);
    const WaitChain chain = explain_waits(world_, catalog_.hosts(), commands[i]);
    result["commands"][name]["waiting"] = chain.positions;
    possible_hangs_.push_back(
        {"hang", fmt::format("{} will never return: {}", name, chain.root), world_.now(), command});
  }
  find_orphans(result);
}

void Endings::declare_hangs(Json& result) const {
  for (const Finding& hang : possible_hangs_) {
    result["commands"][catalog_.command_name(hang.command)]["outcome"] = "hung";
    hang.add_to(result, catalog_);
  }
}

void Endings::find_orphans(Json& result) const {
  std::map<CommandId, ProcessGroup> alive;
  for (std::size_t host = 0; host < world_.cluster().hosts.size(); ++host) {
    for (const ProcessInfo* process : world_.processes_on(static_cast<HostId>(host))) {
      if (process->role == Role::rank && process->command != CommandId::none) alive[process->command].add(*process);
    }
  }
  for (const auto& [command, ranks] : alive) {
    const std::string& name = catalog_.command_name(command);
    Json& entry = result["commands"][name];
    // A command that only submits a job, as sbatch does, returns before any phase and has no ranks to answer for.
    if (entry["ended_s"].is_null() || entry["phases_s"].empty()) continue;
    entry["orphans"] = ranks.size();
    const std::string text = fmt::format("{} outlived {}", ranks.describe(catalog_.hosts()), name);
    Finding{"orphans", text, world_.now(), command}.add_to(result, catalog_);
  }
}

}  // namespace launchsim
