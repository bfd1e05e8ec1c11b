#include "models/orte/daemon/agents.h"

#include "models/orte/daemon/orted.h"
#include "models/orte/daemon/ssh.h"
#include "models/orte/quirks.h"

namespace launchsim::orte {

void Agents::launch(const std::vector<Vpid>& daemons, Port port) {
  port_ = port;
  queue_.insert(queue_.end(), daemons.begin(), daemons.end());
  launch_more();
}

void Agents::launch_more() {
  const bool count_live = vm_->has(quirk::live_agents_count);
  while (!queue_.empty() && (count_live ? live_.size() : unreported_.size()) < vm_->parameters().num_concurrent) {
    const Vpid daemon = queue_.front();
    queue_.pop_front();
    const RemoteCommand command{
        .host = vm_->daemons[daemon].host,
        .info = {.name = "orted", .role = Role::daemon, .command = vm_->command},
        .factory = [vm = vm_, daemon, parent = self_, address = Address{os_.host(), port_}](
                       Context& os) { return make_orted(os, vm, daemon, parent, address); },
        .detaches = !vm_->tree_spawn(),
    };
    os_.busy(vm_->costs().fork);
    const ProcessId agent =
        os_.spawn({.name = "ssh"}, [&](Context& os) { return make_ssh(os, command, vm_->costs().ssh_login); });
    live_[agent] = daemon;
    unreported_[daemon] = agent;
  }
}

void Agents::on_reported(Vpid daemon) {
  if (unreported_.erase(daemon) > 0) launch_more();
}

std::optional<Vpid> Agents::on_exit(ProcessId process) {
  const auto agent = live_.extract(process);
  if (agent.empty()) return std::nullopt;
  launch_more();
  return agent.mapped();
}

void Agents::kill_all() {
  for (const auto& [agent, daemon] : live_) os_.signal(agent, Signal::kill);
}

std::vector<Wait> Agents::waits() const {
  std::vector<Wait> waits;
  Wait through_agents{.what = "daemons to report in"};
  std::vector<Vpid> detached;
  for (const auto& [daemon, agent] : unreported_) {
    live_.contains(agent) ? through_agents.processes.push_back(agent) : detached.push_back(daemon);
  }
  if (!detached.empty()) waits.push_back(vm_->wait_for(through_agents.what, detached));
  if (!through_agents.processes.empty()) waits.push_back(std::move(through_agents));
  if (!queue_.empty()) {
    Wait& wait = waits.emplace_back(Wait{.what = "an agent to end, since plm_rsh_num_concurrent allows no more"});
    for (const auto& [agent, daemon] : live_) wait.processes.push_back(agent);
  }
  return waits;
}

}  // namespace launchsim::orte
