// A scenario's hosts by name.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "sim/world/cluster.h"

namespace launchsim {

class Hosts {
 public:
  // A compute node. Throws InputError if the name is taken.
  HostId add_node(Hardware hardware);
  // A host that runs no ranks, such as a controller; or the host that already has this name.
  HostId add_service_host(const std::string& name);
  // A host that is not among nodes(). Throws InputError if the name is taken.
  HostId add(Hardware hardware);

  const std::vector<HostId>& nodes() const { return nodes_; }  // the compute nodes, in the order added
  const Hardware& operator[](HostId host) const { return cluster_.hosts[index_of(host)]; }
  const Cluster& cluster() const { return cluster_; }
  NetworkSpec& network() { return cluster_.network; }

  std::optional<HostId> find(std::string_view name) const;
  // These two throw InputError, with the nearest valid name.
  HostId named(std::string_view name) const;
  std::vector<HostId> expand(std::string_view hostlist) const;
  std::string compress(std::span<const HostId> hosts) const;

 private:
  Cluster cluster_;
  std::vector<HostId> nodes_;
  std::unordered_map<std::string, HostId> by_name_;
};

}  // namespace launchsim
