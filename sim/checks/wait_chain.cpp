#include "sim/checks/wait_chain.h"

#include <algorithm>
#include <deque>
#include <map>
#include <unordered_map>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/strong_components.hpp>
#include <fmt/format.h>

#include "sim/checks/process_group.h"

namespace launchsim {
namespace {

// Processes of one name in one state, or hosts that are silent for one reason. A million ranks make a few of these.
struct Position {
  std::string state;
  ProcessGroup processes;
  std::vector<HostId> hosts;

  std::string describe(const Hosts& names) const {
    return fmt::format("{}: {}", hosts.empty() ? processes.describe(names) : describe_hosts(names, hosts), state);
  }
};

class WaitGraph {
 public:
  WaitGraph(const World& world, ProcessId start) : world_(world) {
    for (reach(start); !pending_.empty(); pending_.pop_front()) follow(pending_.front());
  }

  WaitChain explain(const Hosts& hosts) const {
    constexpr std::size_t most_positions = 20;
    constexpr std::size_t most_roots = 3;
    WaitChain chain;
    for (std::size_t at = 0; at < std::min(positions_.size(), most_positions); ++at) {
      chain.positions.push_back(positions_[at].describe(hosts));
    }
    std::vector<std::string> roots;
    for (const Vertex root : dead_ends()) {
      if (roots.size() < most_roots) roots.push_back(positions_[root].describe(hosts));
    }
    chain.root = fmt::format("{}", fmt::join(roots, "; "));
    return chain;
  }

 private:
  using Graph = boost::adjacency_list<boost::setS, boost::vecS, boost::directedS>;
  using Vertex = std::size_t;
  struct Waiter {
    Vertex position;
    Wait wait;
  };

  // The members of strong components that nothing leaves, farthest first.
  std::vector<Vertex> dead_ends() const {
    std::vector<std::size_t> component(positions_.size());
    std::vector<bool> leads_on(boost::strong_components(graph_, component.data()));
    for (const auto edge : boost::make_iterator_range(boost::edges(graph_))) {
      const std::size_t from = component[boost::source(edge, graph_)];
      if (from != component[boost::target(edge, graph_)]) leads_on[from] = true;
    }
    std::vector<Vertex> ends;
    for (Vertex at = positions_.size(); at-- > 0;) {
      if (!leads_on[component[at]]) ends.push_back(at);
    }
    return ends;
  }

  Vertex vertex_for(std::string_view name, const std::string& state) {
    const auto [known, is_new] = vertex_of_.try_emplace({name, state}, positions_.size());
    if (is_new) {
      positions_.push_back({state});
      boost::add_vertex(graph_);
    }
    return known->second;
  }

  Vertex place(const ProcessInfo& process, const std::string& state) {
    const Vertex vertex = vertex_for(process.name, state);
    positions_[vertex].processes.add(process);
    return vertex;
  }

  Vertex place(HostId host, const std::string& state) {
    const Vertex vertex = vertex_for({}, state);
    positions_[vertex].hosts.push_back(host);
    return vertex;
  }

  // These two give the positions of what is awaited.

  const std::vector<Vertex>& reach(ProcessId id) {
    const auto [known, is_new] = reached_.try_emplace(id);
    std::vector<Vertex>& found = known->second;
    const ProcessInfo* process = world_.find(id);
    if (!is_new || process == nullptr) return found;
    if (world_.stopped(id)) return found = {place(*process, "stopped by a signal")};
    for (Wait& wait : world_.waits_of(id)) {
      found.push_back(place(*process, "waiting for " + wait.what));
      pending_.push_back({found.back(), std::move(wait)});
    }
    if (found.empty()) found = {place(*process, "waiting for nothing")};
    return found;
  }

  const std::vector<Vertex>& reach(std::string_view name, HostId host) {
    const auto [known, is_new] = asked_.try_emplace({host, name});
    std::vector<Vertex>& found = known->second;
    if (!is_new) return found;
    if (!world_.powered(host)) return found = {place(host, "powered off")};
    if (world_.cut(host)) return found = {place(host, "cut off from the network")};
    for (const ProcessInfo* process : world_.processes_on(host)) {
      if (process->name == name) std::ranges::copy(reach(process->id), std::back_inserter(found));
    }
    if (found.empty() && !name.empty()) found = {place(host, fmt::format("no {} is running", name))};
    return found;
  }

  void follow(const Waiter& waiter) {
    const auto link = [&](const std::vector<Vertex>& awaited) {
      for (const Vertex vertex : awaited) boost::add_edge(waiter.position, vertex, graph_);
    };
    for (const ProcessId process : waiter.wait.processes) link(reach(process));
    for (const HostId host : waiter.wait.hosts) link(reach(waiter.wait.peer, host));
  }

  const World& world_;
  Graph graph_;
  std::vector<Position> positions_;  // by vertex
  std::map<std::pair<std::string_view, std::string>, Vertex> vertex_of_;
  std::unordered_map<ProcessId, std::vector<Vertex>> reached_;
  std::map<std::pair<HostId, std::string_view>, std::vector<Vertex>> asked_;
  std::deque<Waiter> pending_;
};

}  // namespace

WaitChain explain_waits(const World& world, const Hosts& hosts, ProcessId process) {
  return WaitGraph(world, process).explain(hosts);
}

}  // namespace launchsim
