#include "sim/report/resources.h"

#include <map>
#include <tuple>

#include <fnmatch.h>
#include <nlohmann/json.hpp>

namespace launchsim {
namespace {

Json resource_entry(const Hosts& hosts, const std::vector<HostId>& nodes, const std::string& pattern) {
  const Hardware& hardware = hosts[nodes.front()];
  auto keys = hosts.resource_of(nodes.front()).keys;
  keys[rds::nodes] = std::int64_t{std::ssize(nodes)};
  keys[rds::cpus] = std::int64_t{hardware.cpus};
  keys[rds::memory] = static_cast<double>(hardware.memory) / rds::bytes_per_gigabyte;
  Json entry{{"nodes", hosts.compress(nodes)}, {"keys", Json::object()}};
  for (const auto& [key, value] : keys) {
    const std::string name(key);
    if (fnmatch(pattern.c_str(), name.c_str(), 0) == 0)
      std::visit([&](const auto& held) { entry["keys"][name] = held; }, value);
  }
  return entry;
}

}  // namespace

void write_resources(const Hosts& hosts, const std::string& pattern, Json& into) {
  std::map<std::tuple<const Resource*, std::uint32_t, Bytes>, std::size_t> positions;
  std::vector<std::vector<HostId>> alike;
  for (const HostId node : hosts.nodes()) {
    const auto [known, fresh] =
        positions.try_emplace({&hosts.resource_of(node), hosts[node].cpus, hosts[node].memory}, alike.size());
    if (fresh) alike.emplace_back();
    alike[known->second].push_back(node);
  }
  into = Json::array();
  for (const std::vector<HostId>& nodes : alike) into.push_back(resource_entry(hosts, nodes, pattern));
}

}  // namespace launchsim
