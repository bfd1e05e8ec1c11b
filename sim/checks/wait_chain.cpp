#include "sim/checks/wait_chain.h"

#include <algorithm>
#include <deque>
#include <map>
#include <unordered_map>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/strong_components.hpp>
#include <fmt/format.h>

#include "sim/checks/finding.h"
#include "sim/checks/process_group.h"

namespace launchsim {
namespace {

// Processes of one name in one state, or hosts that are silent for one reason. A million ranks make a few of these.
struct Position {
  std::string state;
  ProcessGroup processes;
  std::vector<HostId> hosts;
  bool of_rank = false;
  std::string_view name;
  EventId fault = 0;

  std::string who(const Hosts& names) const {
    return hosts.empty() ? processes.describe(names) : describe_hosts(names, hosts);
  }
  std::string cause() const {
    return fmt::format("{}: {}", of_rank ? "a rank" : name.empty() ? "a host" : name, without_numbers(state));
  }
};

class WaitGraph {
 public:
  WaitGraph(const World& world, const EndedRanks& ended, ProcessId start) : world_(world), ended_(ended) {
    for (reach(start); !pending_.empty(); pending_.pop_front()) follow(pending_.front());
  }

  WaitChain explain(const Hosts& hosts) const {
    constexpr std::size_t most_positions = 20;
    constexpr std::size_t most_roots = 3;
    WaitChain chain;
    const std::size_t shown = std::min(positions_.size(), most_positions);
    for (std::size_t at = 0; at < shown; ++at) {
      chain.positions.push_back({positions_[at].who(hosts), positions_[at].state, false});
    }
    for (const auto edge : boost::make_iterator_range(boost::edges(graph_))) {
      const std::pair ends(boost::source(edge, graph_), boost::target(edge, graph_));
      if (ends.first < shown && ends.second < shown) chain.edges.emplace_back(ends);
    }
    std::vector<std::string> roots;
    for (const Vertex root : dead_ends()) {
      const Position& position = positions_[root];
      if (root < shown) chain.positions[root].root = true;
      if (roots.empty()) chain.cause = position.cause();
      if (roots.size() < most_roots) roots.push_back(fmt::format("{}: {}", position.who(hosts), position.state));
      if (chain.fault == 0) chain.fault = position.fault;
    }
    chain.root = fmt::format("{}", fmt::join(roots, "; "));
    return chain;
  }

 private:
  using Graph = boost::adjacency_list<boost::setS, boost::vecS, boost::directedS>;
  using Vertex = std::size_t;
  struct Waiter {
    Vertex position;
    HostId host;
    Wait wait;
  };

  // The members of strong components that nothing leaves, farthest first, but those that a fault has struck
  // before the others.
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
    std::stable_partition(ends.begin(), ends.end(), [this](Vertex end) { return positions_[end].fault != 0; });
    return ends;
  }

  Vertex vertex_for(std::string_view name, const std::string& state, HostId host) {
    const auto [known, is_new] = vertex_of_.try_emplace({name, state}, positions_.size());
    if (is_new) {
      positions_.push_back({.state = state, .name = name});
      boost::add_vertex(graph_);
    }
    EventId& fault = positions_[known->second].fault;
    fault = std::max(fault, world_.last_fault_on(host));
    return known->second;
  }

  Vertex place(const ProcessInfo& process, const std::string& state) {
    const Vertex vertex = vertex_for(process.name, state, process.host);
    positions_[vertex].of_rank = process.role == Role::rank;
    positions_[vertex].processes.add(process);
    return vertex;
  }

  Vertex place(HostId host, const std::string& state) {
    const Vertex vertex = vertex_for({}, state, host);
    positions_[vertex].hosts.push_back(host);
    return vertex;
  }

  // These two give the positions of what is awaited.

  const std::vector<Vertex>& reach(ProcessId id) {
    const auto [known, is_new] = reached_.try_emplace(id);
    std::vector<Vertex>& found = known->second;
    const ProcessInfo* process = world_.find(id);
    if (!is_new) return found;
    if (process == nullptr) {
      if (const auto ended = ended_.find(id); ended != ended_.end()) found = {place(ended->second, "has exited")};
      return found;
    }
    if (world_.stopped(id)) return found = {place(*process, "stopped by a signal")};
    for (Wait& wait : world_.waits_of(id)) {
      found.push_back(place(*process, "waiting for " + wait.what));
      pending_.push_back({found.back(), process->host, std::move(wait)});
    }
    if (found.empty())
      found = {place(*process, world_.slowed(process->host) ? "too slow to answer in time" : "waiting for nothing")};
    return found;
  }

  const std::vector<Vertex>& reach(std::string_view name, HostId host) {
    const auto [known, is_new] = asked_.try_emplace({host, name});
    std::vector<Vertex>& found = known->second;
    if (!is_new) return found;
    for (const ProcessInfo* process : world_.processes_on(host)) {
      if (process->name == name) std::ranges::copy(reach(process->id), std::back_inserter(found));
    }
    for (const auto& [id, rank] : ended_) {
      const bool is_missed = rank.host == host && rank.name == name && world_.find(rank.parent) != nullptr;
      if (is_missed) std::ranges::copy(reach(id), std::back_inserter(found));
    }
    if (found.empty() && !name.empty()) found = {place(host, fmt::format("no {} is running", name))};
    return found;
  }

  std::optional<Vertex> obstacle_between(HostId near, HostId far) {
    if (!world_.powered(far)) return place(far, "powered off");
    if (world_.reachable(near, far) && world_.reachable(far, near)) return std::nullopt;
    const bool own_side = world_.cut(near) || (!world_.cut(far) && world_.last_fault_on(far) == 0);
    const HostId host = own_side && world_.last_fault_on(near) != 0 ? near : far;
    return place(host, world_.cut(host) ? "cut off from the network" : "behind a break in the network");
  }

  void follow(const Waiter& waiter) {
    const auto link = [&](const std::vector<Vertex>& awaited) {
      for (const Vertex vertex : awaited) boost::add_edge(waiter.position, vertex, graph_);
    };
    for (const ProcessId process : waiter.wait.processes) link(reach(process));
    for (const HostId host : waiter.wait.hosts) {
      const auto obstacle = obstacle_between(waiter.host, host);
      obstacle ? link({*obstacle}) : link(reach(waiter.wait.peer, host));
      // With no process to wait for there, the wait itself is what a fault on that host explains.
      EventId& fault = positions_[waiter.position].fault;
      if (!obstacle && waiter.wait.peer.empty()) fault = std::max(fault, world_.last_fault_on(host));
    }
  }

  const World& world_;
  const EndedRanks& ended_;
  Graph graph_;
  std::vector<Position> positions_;  // by vertex
  std::map<std::pair<std::string_view, std::string>, Vertex> vertex_of_;
  std::unordered_map<ProcessId, std::vector<Vertex>> reached_;
  std::map<std::pair<HostId, std::string_view>, std::vector<Vertex>> asked_;
  std::deque<Waiter> pending_;
};

}  // namespace

WaitChain explain_waits(const World& world, const Hosts& hosts, const EndedRanks& ended, ProcessId process) {
  return WaitGraph(world, ended, process).explain(hosts);
}

}  // namespace launchsim
