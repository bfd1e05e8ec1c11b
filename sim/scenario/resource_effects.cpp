#include "sim/scenario/resource_effects.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace launchsim {
namespace {

constexpr double reference_megahertz = 2600;  // of the machine that the default costs were fitted on
constexpr double bytes_per_megabit = 1e6 / 8;

struct DomainKeys {
  std::string_view count;
  std::string_view size;
  bool in(const Resource& resource) const { return resource.keys.contains(count) || resource.keys.contains(size); }
};
constexpr DomainKeys rack_keys{rds::racks, rds::nodes_per_rack};
constexpr DomainKeys file_server_keys{rds::file_servers, rds::nodes_per_file_server};

Bytes bytes_of(double gigabytes) { return static_cast<Bytes>(std::llround(gigabytes * rds::bytes_per_gigabyte)); }

void check_node_count(const WrittenResource& written, std::size_t named) {
  const auto claimed = written.resource.find<std::int64_t>(rds::nodes);
  if (!claimed || static_cast<std::size_t>(*claimed) == named) return;
  written.place.fail(fmt::format("{} is {}, but {} nodes are named", rds::nodes, *claimed, named));
}

Resource overridden(Resource base, const Resource& changes) {
  for (const auto& [key, value] : changes.keys) base.keys[key] = value;
  return base;
}

Resource resource_of_group(Resource shared, const NodeGroup& group, const Hosts& hosts) {
  const Resource& own = group.written.resource;
  const Hardware& hardware = hosts[group.nodes.front()];
  const auto memory = own.find<double>(rds::memory);
  if ((group.gives_cpus && own.find<std::int64_t>(rds::cpus).value_or(hardware.cpus) != hardware.cpus) ||
      (group.gives_memory && memory && bytes_of(*memory) != hardware.memory)) {
    group.written.place.fail("it disagrees with the group's cpus or memory");
  }
  if (group.gives_cpus) shared.keys.erase(rds::cpus);
  if (group.gives_memory) shared.keys.erase(rds::memory);
  shared.keys.erase(rds::nodes);
  for (const DomainKeys& domains : {rack_keys, file_server_keys}) {
    if (!domains.in(own)) continue;
    shared.keys.erase(domains.count);
    shared.keys.erase(domains.size);
  }
  shared.nodes = group.nodes;
  return overridden(std::move(shared), own);
}

// Moves the custom nodes out of their resources, into resources of their own.
void customise(const WrittenResource& written, const NodeGroup* group, Hosts& hosts) {
  for (const auto& [names, changes] : written.custom) {
    std::map<const Resource*, std::vector<HostId>> by_resource;
    std::vector<const Resource*> in_order;
    for (const HostId host : names.place.blame([&, &names = names] { return hosts.expand(names.text); })) {
      if (hosts.resource_of(host).nodes.empty()) {
        names.place.fail(fmt::format("'{}' is not a compute node", hosts[host].name));
      }
      if (group != nullptr && !std::ranges::binary_search(group->nodes, host)) {
        names.place.fail(fmt::format("'{}' is not in this group", hosts[host].name));
      }
      std::vector<HostId>& members = by_resource[&hosts.resource_of(host)];
      if (members.empty()) in_order.push_back(&hosts.resource_of(host));
      members.push_back(host);
    }
    for (const Resource* base : in_order) {
      Resource custom = overridden({base->keys, by_resource[base]}, changes);
      custom.keys[rds::custom_node] = hosts.compress(custom.nodes);
      hosts.add_resource(std::move(custom));
    }
  }
}

void fit_hardware(Hardware& hardware, const Resource& resource, double network_bandwidth) {
  hardware.cpus = static_cast<std::uint32_t>(resource.find<std::int64_t>(rds::cpus).value_or(hardware.cpus));
  if (const auto memory = resource.find<double>(rds::memory)) hardware.memory = bytes_of(*memory);
  if (const auto speed = resource.find<double>(rds::cpu_speed)) hardware.cpu_speed = *speed / reference_megahertz;

  const auto rail = resource.find<double>(rds::bandwidth);
  const auto rails = resource.find<std::int64_t>(rds::rails);
  if (rail || rails)
    hardware.bandwidth =
        (rail ? *rail * bytes_per_megabit : network_bandwidth) * static_cast<double>(rails.value_or(1));

  const auto per_cpu = resource.find<std::int64_t>(rds::procs_per_cpu);
  const std::int64_t by_cpus = per_cpu ? *per_cpu * hardware.cpus : hardware.max_ranks;
  hardware.max_ranks =
      static_cast<std::uint32_t>(std::min(by_cpus, resource.find<std::int64_t>(rds::procs_per_node).value_or(by_cpus)));
}

void divide(const WrittenResource& written, const DomainKeys& keys, const std::vector<HostId>& nodes,
            std::vector<std::vector<HostId>>& domains) {
  if (!keys.in(written.resource) || nodes.empty()) return;
  const auto count = written.resource.find<std::int64_t>(keys.count);
  const auto size = written.resource.find<std::int64_t>(keys.size);
  const auto total = std::ssize(nodes);
  if (count && (size ? *count * *size < total : *count > total)) {
    written.place.fail(fmt::format("{} does not fit {} nodes", keys.count, total));
  }
  // With no size given, the domains are as even as they can be.
  const auto domain_of = [&](std::int64_t at) { return size ? at / *size : at * count.value_or(1) / total; };
  for (std::int64_t at = 0; at < total; ++at) {
    if (at == 0 || domain_of(at) != domain_of(at - 1)) domains.emplace_back();
    domains.back().push_back(nodes[at]);
  }
}

// The cluster's keys divide the nodes of all the groups that have none of their own.
std::vector<std::vector<HostId>> domains_of(const WrittenResource& cluster, const std::deque<NodeGroup>& groups,
                                            const DomainKeys& keys) {
  std::vector<std::vector<HostId>> domains;
  std::vector<HostId> shared;
  for (const NodeGroup& group : groups) {
    if (!keys.in(group.written.resource)) shared.insert(shared.end(), group.nodes.begin(), group.nodes.end());
    divide(group.written, keys, group.nodes, domains);
  }
  divide(cluster, keys, shared, domains);
  std::ranges::sort(domains);
  return domains;
}

void add_front_end(const WrittenResource& written, const Resource& resource, Hosts& hosts) {
  const auto name = resource.find<std::string>(rds::front_end);
  if (name && (name->empty() || name->find_first_of(",[] ") != std::string::npos)) {
    written.place.fail(fmt::format("{} is one host's name", rds::front_end));
  }
  if (name) hosts.add_front_end(*name);
  if (resource.find<bool>(rds::front_end_ssh).value_or(true)) return;
  hosts.hardware(hosts.add_service_host(name.value_or(std::string(default_front_end)))).accepts_ssh = false;
}

void size_links(Hosts& hosts) {
  NetworkSpec& network = hosts.network();
  const std::vector<HostId>& nodes = hosts.nodes();
  const auto differs = [&](HostId node) { return hosts[node].bandwidth != hosts[nodes.front()].bandwidth; };
  const bool uniform = std::ranges::none_of(nodes, differs);
  if (nodes.empty() || (uniform && hosts[nodes.front()].bandwidth == 0)) return;
  if (network.topology == Topology::platform)
    throw InputError("a platform file sizes its own links; leave the interconnect's bandwidth and rails out");
  if (uniform) {
    network.bandwidth = hosts[nodes.front()].bandwidth;
  } else if (network.topology != Topology::tree && network.topology != Topology::star) {
    throw InputError("nodes can differ in the interconnect's bandwidth or rails only in a tree or a star");
  }
}

void switch_racks(Hosts& hosts) {
  NetworkSpec& network = hosts.network();
  if (hosts.racks().empty() || network.topology != Topology::tree || !network.switches.empty()) return;
  network.switches.push_back({"spine"});
  network.switch_of_host.assign(hosts.cluster().hosts.size(), no_switch);
  for (const Rack& rack : hosts.racks()) {
    for (const HostId node : rack.nodes)
      network.switch_of_host[index_of(node)] = static_cast<SwitchId>(network.switches.size());
    network.switches.push_back({rack.name, 0});
  }
}

}  // namespace

void apply_resources(const WrittenResource& cluster, const std::deque<NodeGroup>& groups, Hosts& hosts) {
  check_node_count(cluster, hosts.nodes().size());
  add_front_end(cluster, cluster.resource, hosts);
  for (const NodeGroup& group : groups) {
    check_node_count(group.written, group.nodes.size());
    add_front_end(group.written, hosts.add_resource(resource_of_group(cluster.resource, group, hosts)), hosts);
  }
  for (std::vector<HostId>& nodes : domains_of(cluster, groups, rack_keys)) hosts.add_rack(std::move(nodes));
  customise(cluster, nullptr, hosts);
  for (const NodeGroup& group : groups) customise(group.written, &group, hosts);
  for (const HostId node : hosts.nodes())
    fit_hardware(hosts.hardware(node), hosts.resource_of(node), hosts.network().bandwidth);

  std::size_t servers = 0;
  for (const std::vector<HostId>& nodes : domains_of(cluster, groups, file_server_keys)) {
    const HostId server = hosts.add_service_host(fmt::format("fs{}", servers++));
    for (const HostId node : nodes) hosts.hardware(node).file_server = server;
  }
}

void wire_resources(Hosts& hosts) {
  size_links(hosts);
  switch_racks(hosts);
}

}  // namespace launchsim
