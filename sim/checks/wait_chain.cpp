#include "sim/checks/wait_chain.h"

#include <deque>
#include <map>
#include <set>
#include <unordered_set>

#include <fmt/core.h>

#include "sim/checks/process_group.h"

namespace launchsim {
namespace {

class WaitWalk {
 public:
  WaitWalk(const World& world, ProcessId start) : world_(world) {
    for (reach(start); !pending_.empty(); pending_.pop_front()) visit(*pending_.front());
  }

  std::vector<std::string> sentences(const Hosts& hosts) const {
    constexpr std::size_t most_positions = 20;
    std::vector<std::string> lines;
    for (const auto& [state, group] : positions_) {
      if (lines.size() < most_positions) lines.push_back(fmt::format("{}: {}", group.describe(hosts), state));
    }
    for (const auto& [state, silent] : silent_hosts_) {
      lines.push_back(fmt::format("{}: {}", describe_hosts(hosts, silent), state));
    }
    return lines;
  }

 private:
  void reach(ProcessId id) {
    const ProcessInfo* process = world_.find(id);
    if (process != nullptr && reached_.insert(id).second) pending_.push_back(process);
  }

  void reach(std::string_view name, HostId host) {
    if (!asked_.emplace(host, name).second) return;
    if (!world_.powered(host)) return silent_hosts_["powered off"].push_back(host);
    if (world_.cut(host)) silent_hosts_["cut off from the network"].push_back(host);
    bool found = name.empty();
    for (const ProcessInfo* process : world_.processes_on(host)) {
      if (process->name != name) continue;
      found = true;
      reach(process->id);
    }
    if (!found) silent_hosts_[fmt::format("no {} is running", name)].push_back(host);
  }

  void visit(const ProcessInfo& process) {
    if (world_.stopped(process.id)) return place(process, "stopped by a signal");
    for (const Wait& wait : world_.waits_of(process.id)) {
      place(process, "waiting for " + wait.what);
      for (const ProcessId other : wait.processes) reach(other);
      for (const HostId host : wait.hosts) reach(wait.peer, host);
    }
  }

  void place(const ProcessInfo& process, const std::string& state) {
    const auto [known, is_new] = position_of_.try_emplace({process.name, state}, positions_.size());
    if (is_new) positions_.emplace_back(state, ProcessGroup());
    positions_[known->second].second.add(process);
  }

  const World& world_;
  std::deque<const ProcessInfo*> pending_;
  std::unordered_set<ProcessId> reached_;
  std::set<std::pair<HostId, std::string_view>> asked_;
  std::vector<std::pair<std::string, ProcessGroup>> positions_;  // nearest first
  std::map<std::pair<std::string_view, std::string>, std::size_t> position_of_;
  std::map<std::string, std::vector<HostId>> silent_hosts_;
};

}  // namespace

std::vector<std::string> explain_waits(const World& world, const Hosts& hosts, ProcessId process) {
  return WaitWalk(world, process).sentences(hosts);
}

}  // namespace launchsim
