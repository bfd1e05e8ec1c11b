#include "sim/launchers/slurm/conf/partitions.h"

#include <algorithm>
#include <map>
#include <numeric>

#include <fmt/core.h>

#include "models/core/distinct.h"
#include "models/core/text.h"
#include "sim/formats/hostlist.h"
#include "sim/formats/slurm_time.h"
#include "sim/launchers/slurm/conf/nodes.h"

namespace launchsim::slurm {
namespace {

// Resolves lists that may name NodeSets, and ALL, beside nodes.
class NodeSets {
 public:
  NodeSets(const Hosts& hosts, const Config& config) : hosts_(hosts), config_(config) {
    std::vector<NodeIndex>& all = sets_["ALL"];
    all.resize(config.nodes.size());
    std::iota(all.begin(), all.end(), 0);
  }

  void define(const ConfPair& name, ConfRecord& record) {
    const ConfPair* list = record.take("Nodes");
    std::vector<NodeIndex> nodes = list == nullptr ? std::vector<NodeIndex>{} : resolve(*list);
    if (const ConfPair* feature = record.take("Feature")) {
      for (const NodeIndex node : all()) {
        const auto& features = config_.nodes[node].features;
        if (std::count(features.begin(), features.end(), feature->value) != 0) nodes.push_back(node);
      }
    }
    sets_[name.value] = std::move(nodes);
  }

  const std::vector<NodeIndex>& all() const { return sets_.at("ALL"); }

  std::vector<NodeIndex> resolve(const ConfPair& list) const {
    if (equal_ignoring_case(list.value, "ALL")) return all();
    std::vector<NodeIndex> nodes;
    ConfPair plain{list.key, {}, list.place};
    for (const std::string& name : expand_hostlist(list.value)) {
      if (const auto set = sets_.find(name); set != sets_.end()) {
        nodes.insert(nodes.end(), set->second.begin(), set->second.end());
        if (nodes.size() > max_hosts) throw InputError(fmt::format("this list names more than {} nodes", max_hosts));
      } else {
        plain.value += name + ',';
      }
    }
    for (const NodeIndex node : listed_nodes(plain, hosts_, config_)) nodes.push_back(node);
    make_distinct(nodes);
    return nodes;
  }

 private:
  const Hosts& hosts_;
  const Config& config_;
  std::map<std::string, std::vector<NodeIndex>> sets_;
};

// Slurm keeps a partition's times in whole minutes.
std::optional<Duration> take_partition_time(ConfRecord& record, std::string_view key) {
  const ConfPair* pair = record.take(key);
  if (pair == nullptr || equal_ignoring_case(pair->value, "NONE")) return std::nullopt;
  const Duration time = pair->place.blame([&] { return parse_slurm_time(pair->value); });
  return time == never ? never : Duration(std::chrono::ceil<std::chrono::minutes>(time));
}

void take_sharing(ConfRecord& record, PartitionConfig& partition) {
  for (const std::string_view key : {"Shared", "OverSubscribe"}) {
    const ConfPair* pair = record.take(key);
    if (pair == nullptr) continue;
    const auto parts = split(pair->value, ':');
    const auto part = [&](std::size_t at) { return ConfPair{pair->key, std::string(parts[at]), pair->place}; };
    partition.oversubscribe = static_cast<OverSubscribe>(conf_choice(part(0), {"NO", "YES", "FORCE", "EXCLUSIVE"}));
    if (parts.size() > 1) partition.max_share = static_cast<std::uint32_t>(conf_number(part(1), max_conf_short));
  }
}

void take_default_memory(ConfRecord& record, PartitionConfig& partition) {
  record.take_megabytes("DefMemPerCPU", partition.default_memory_per_cpu);
  record.take_megabytes("DefMemPerNode", partition.default_memory_per_node);
}

PartitionConfig take_partition(const std::string& name, ConfRecord& record, const NodeSets& sets) {
  PartitionConfig partition{.name = name};
  if (const ConfPair* list = record.take("Nodes")) partition.nodes = sets.resolve(*list);
  record.take_flag("Default", partition.is_default);
  partition.state = static_cast<PartitionState>(
      record.take_choice("State", {partition_state_names.begin(), partition_state_names.end()}).value_or(0));
  record.take_number("MinNodes", partition.min_nodes, unlimited);
  record.take_number("MaxNodes", partition.max_nodes, unlimited);
  partition.max_time = take_partition_time(record, "MaxTime").value_or(never);
  partition.default_time = take_partition_time(record, "DefaultTime");
  take_sharing(record, partition);
  take_default_memory(record, partition);
  record.take_number("Priority", partition.priority_tier);
  record.take_number("PriorityTier", partition.priority_tier);
  return partition;
}

}  // namespace

void read_partitions(std::span<const ConfLine> lines, std::span<const ConfLine> node_sets, ConfRecord& settings,
                     const Hosts& hosts, Omissions& omissions, Config& config) {
  NodeSets sets(hosts, config);
  for_each_record(node_sets, [&](const ConfPair& name, ConfRecord& record) {
    sets.define(name, record);
    record.dismiss_rest(ConfScope::node_set, omissions);
  });
  for_each_record(lines, [&](const ConfPair& name, ConfRecord& record) {
    PartitionConfig partition = take_partition(name.value, record, sets);
    record.dismiss_rest(ConfScope::partition, omissions);
    for (PartitionConfig& earlier : config.partitions) {
      if (earlier.name == partition.name) throw InputError(fmt::format("partition '{}' is listed twice", name.value));
      if (partition.is_default) earlier.is_default = false;
    }
    config.partitions.push_back(std::move(partition));
  });
  if (config.partitions.empty()) config.partitions.push_back({.name = "all", .nodes = sets.all(), .is_default = true});
  PartitionConfig cluster;
  take_default_memory(settings, cluster);
  for (PartitionConfig& partition : config.partitions) {
    if (partition.default_memory_per_cpu != 0 || partition.default_memory_per_node != 0) continue;
    partition.default_memory_per_cpu = cluster.default_memory_per_cpu;
    partition.default_memory_per_node = cluster.default_memory_per_node;
  }
}

}  // namespace launchsim::slurm
