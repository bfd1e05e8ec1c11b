#include "sim/launchers/hosts.h"

#include <fmt/core.h>

#include "models/core/errors.h"
#include "models/core/text.h"
#include "sim/formats/hostlist.h"

namespace launchsim {

namespace {

constexpr std::string_view rack_prefix = "rack";

}  // namespace

HostId Hosts::add(Hardware hardware) {
  const auto host = static_cast<HostId>(cluster_.hosts.size());
  if (!by_name_.emplace(hardware.name, host).second) {
    throw InputError(fmt::format("host '{}' is listed twice", hardware.name));
  }
  cluster_.hosts.push_back(std::move(hardware));
  return host;
}

HostId Hosts::add_node(Hardware hardware) {
  if (nodes_.size() == max_hosts) throw InputError(fmt::format("a cluster has at most {} nodes", max_hosts));
  return nodes_.emplace_back(add(std::move(hardware)));
}

HostId Hosts::add_service_host(const std::string& name) {
  const auto known = find(name);
  return known ? *known : add({.name = name});
}

const Resource& Hosts::add_resource(Resource resource) {
  resource_of_host_.resize(cluster_.hosts.size());
  for (const HostId node : resource.nodes) resource_of_host_[index_of(node)] = resources_.size();
  return resources_.emplace_back(std::move(resource));
}

const Resource& Hosts::resource_of(HostId host) const {
  return resources_[index_of(host) < resource_of_host_.size() ? resource_of_host_[index_of(host)] : 0];
}

void Hosts::add_rack(std::vector<HostId> nodes) {
  std::string name = fmt::format("{}{}", rack_prefix, racks_.size());
  if (find(name)) throw InputError(fmt::format("'{}' is the name of both a host and a rack", name));
  for (const HostId node : nodes) rack_of_host_[node] = racks_.size();
  racks_.push_back({std::move(name), std::move(nodes)});
}

std::optional<std::size_t> Hosts::rack_of(HostId host) const {
  const auto found = rack_of_host_.find(host);
  return found == rack_of_host_.end() ? std::nullopt : std::optional(found->second);
}

void Hosts::add_front_end(const std::string& name) {
  const HostId host = add_service_host(name);
  if (!front_end_) front_end_ = host;
}

std::vector<std::string> Hosts::names_in(std::string_view hostlist) const {
  if (racks_.empty()) return expand_hostlist(hostlist);
  std::vector<std::string> names;
  for (std::string& name : expand_hostlist(hostlist)) {
    const auto rack =
        name.starts_with(rack_prefix) ? parse_integer<std::size_t>(name.substr(rack_prefix.size())) : std::nullopt;
    if (!rack || *rack >= racks_.size() || racks_[*rack].name != name) {
      names.push_back(std::move(name));
      continue;
    }
    if (names.size() > max_hosts) throw InputError(fmt::format("a host list names at most {} hosts", max_hosts));
    for (const HostId node : racks_[*rack].nodes) names.push_back((*this)[node].name);
  }
  return names;
}

std::optional<HostId> Hosts::find(std::string_view name) const {
  const auto found = by_name_.find(std::string(name));
  return found == by_name_.end() ? std::nullopt : std::optional(found->second);
}

HostId Hosts::named(std::string_view name) const {
  if (const auto host = find(name)) return *host;
  std::vector<std::string_view> names;
  names.reserve(cluster_.hosts.size());
  for (const Hardware& host : cluster_.hosts) names.emplace_back(host.name);
  throw InputError(unknown_name("host", name, names));
}

std::vector<HostId> Hosts::expand(std::string_view hostlist) const {
  std::vector<HostId> hosts;
  for (const std::string& name : names_in(hostlist)) hosts.push_back(named(name));
  return hosts;
}

std::string Hosts::compress(std::span<const HostId> hosts) const {
  std::vector<std::string> names;
  names.reserve(hosts.size());
  for (const HostId host : hosts) names.push_back((*this)[host].name);
  return compress_hostlist(names);
}

}  // namespace launchsim
