#include "sim/launchers/hosts.h"

#include <fmt/core.h>

#include "models/core/errors.h"
#include "models/core/text.h"
#include "sim/formats/hostlist.h"

namespace launchsim {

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
  for (const std::string& name : expand_hostlist(hostlist)) hosts.push_back(named(name));
  return hosts;
}

std::string Hosts::compress(std::span<const HostId> hosts) const {
  std::vector<std::string> names;
  names.reserve(hosts.size());
  for (const HostId host : hosts) names.push_back((*this)[host].name);
  return compress_hostlist(names);
}

}  // namespace launchsim
