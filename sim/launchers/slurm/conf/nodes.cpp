#include "sim/launchers/slurm/conf/nodes.h"

#include <algorithm>
#include <cstring>
#include <unordered_set>

#include <fmt/core.h>

#include "models/core/distinct.h"
#include "models/core/text.h"
#include "sim/formats/hostlist.h"

namespace launchsim::slurm {
namespace {

NodeConfig::Start take_node_start(ConfRecord& record, NodeConfig::Start otherwise) {
  using enum NodeConfig::Start;
  constexpr NodeConfig::Start starts[] = {usable, usable, down, drain, drain, drain, future, future};
  const auto choice =
      record.take_choice("State", {"UNKNOWN", "IDLE", "DOWN", "DRAIN", "FAIL", "FAILING", "FUTURE", "CLOUD"});
  return choice ? starts[*choice] : otherwise;
}

struct CpuCounts {
  std::uint32_t installed;
  std::uint32_t for_jobs;
};

// Follows _parse_nodename: CPUs counts sockets, cores or threads, and any other figure gives way to the threads.
CpuCounts take_cpus(ConfRecord& record, const Place& place) {
  const auto number = [&](std::string_view key, std::uint32_t otherwise) {
    std::uint32_t value = 0;
    record.take_number(key, value);
    return std::uint64_t{value == 0 ? otherwise : value};
  };
  const std::uint64_t cores = number("CoresPerSocket", 1);
  const std::uint64_t threads = number("ThreadsPerCore", 1);
  std::uint64_t cpus = number("CPUs", number("Procs", 0));
  const std::uint64_t boards = number("Boards", 1);
  std::uint64_t sockets = number("Sockets", 0);
  if (const std::uint64_t on_board = number("SocketsPerBoard", 0); on_board != 0) sockets = boards * on_board;
  if (sockets == 0) sockets = std::max(cpus / (cores * threads), boards);
  if (cpus != sockets && cpus != sockets * cores) cpus = sockets * cores * threads;
  if (cpus > max_conf_short) place.fail(fmt::format("a node has at most {} CPUs", max_conf_short));
  const std::uint64_t reserved = number("CoreSpecCount", 0) * (cpus > sockets * cores ? threads : 1);
  if (reserved >= cpus) place.fail("CoreSpecCount leaves no CPU for jobs");
  return {static_cast<std::uint32_t>(cpus), static_cast<std::uint32_t>(cpus - reserved)};
}

// One node of the line, with neither name nor host, and the machine that the line implies.
std::pair<NodeConfig, Hardware> take_node(ConfRecord& record, const Place& place) {
  NodeConfig node;
  Hardware hardware;
  const CpuCounts cpus = take_cpus(record, place);
  node.cpus = cpus.for_jobs;
  hardware.cpus = cpus.installed;
  record.take_megabytes("RealMemory", node.memory);
  record.take_megabytes("RealMemory", hardware.memory);
  Bytes reserved = 0;
  record.take_megabytes("MemSpecLimit", reserved);
  node.memory -= std::min(reserved, node.memory);
  record.take_megabytes("TmpDisk", node.tmp_disk);
  hardware.tmp_disk = std::max(hardware.tmp_disk, node.tmp_disk);
  record.take_number("Weight", node.weight, unlimited);
  for (const std::string_view key : {"Feature", "Features"}) {
    for (const ConfPair& feature : record.take_options(key)) node.features.push_back(feature.key);
  }
  node.start = take_node_start(record, node.start);
  return {node, hardware};
}

}  // namespace

void read_nodes(std::span<const ConfLine> lines, Hosts& hosts, Omissions& omissions, Config& config) {
  const bool cluster_given = !hosts.nodes().empty();
  std::unordered_set<HostId> listed;
  for_each_record(lines, [&](const ConfPair& names, ConfRecord& record) {
    if (names.value.empty() || names.value.find('=') != std::string::npos)
      throw InputError("NodeName needs a host list");
    auto [node, hardware] = take_node(record, names.place);
    record.dismiss_rest(ConfScope::node, omissions);
    for (const std::string& name : expand_hostlist(names.value)) {
      if (listed.size() == max_hosts) throw InputError(fmt::format("a cluster has at most {} nodes", max_hosts));
      node.name = hardware.name = name;
      const auto known = hosts.find(name);
      node.host = known ? *known : cluster_given ? hosts.add(hardware) : hosts.add_node(hardware);
      if (!listed.insert(node.host).second) throw InputError(fmt::format("node '{}' is listed twice", name));
      config.nodes.push_back(node);
    }
  });
  if (config.nodes.empty()) {
    for (const HostId host : hosts.nodes()) {
      if (hosts.resource_of(host).says(rds::allocator, "hostfile")) continue;
      config.nodes.push_back(
          {.name = hosts[host].name, .host = host, .cpus = hosts[host].cpus, .memory = hosts[host].memory});
    }
  }
  for (NodeConfig& node : config.nodes) {
    const auto sequence = hosts.resource_of(node.host).find<std::int64_t>(rds::sequence);
    if (sequence && node.weight == NodeConfig{}.weight) node.weight = static_cast<std::uint32_t>(*sequence);
    node.max_tasks = hosts[node.host].max_ranks;
  }
  // slurmctld orders its nodes by name, with numbers by value.
  const auto by_name = [](const NodeConfig& a, const NodeConfig& b) {
    return strverscmp(a.name.c_str(), b.name.c_str()) < 0;
  };
  if (!std::is_sorted(config.nodes.begin(), config.nodes.end(), by_name)) {
    std::sort(config.nodes.begin(), config.nodes.end(), by_name);
  }
  config.node_of_host.assign(hosts.cluster().hosts.size(), no_node);
  for (NodeIndex node = 0; node < config.nodes.size(); ++node) {
    config.node_of_host[index_of(config.nodes[node].host)] = node;
  }
}

void read_down_nodes(std::span<const ConfLine> lines, const Hosts& hosts, Omissions& omissions, Config& config) {
  for_each_record(lines, [&](const ConfPair& names, ConfRecord& record) {
    const NodeConfig::Start start = take_node_start(record, NodeConfig::Start::down);
    record.dismiss_rest(ConfScope::down_nodes, omissions);
    for (const NodeIndex node : listed_nodes(names, hosts, config)) config.nodes[node].start = start;
  });
}

std::vector<NodeIndex> listed_nodes(const ConfPair& list, const Hosts& hosts, const Config& config) {
  std::vector<NodeIndex> nodes;
  for (const HostId host : list.place.blame([&] { return hosts.expand(list.value); })) {
    if (config.node_on(host) == no_node) list.place.fail(fmt::format("'{}' has no NodeName line", hosts[host].name));
    nodes.push_back(config.node_on(host));
  }
  make_distinct(nodes);
  return nodes;
}

}  // namespace launchsim::slurm
