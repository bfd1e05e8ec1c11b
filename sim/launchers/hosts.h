// A scenario's hosts by name.
#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "sim/launchers/resource.h"
#include "sim/world/cluster.h"

namespace launchsim {

inline constexpr std::string_view default_front_end = "login";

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
  Hardware& hardware(HostId host) { return cluster_.hosts[index_of(host)]; }

  // It takes its nodes over from any resource that had them.
  const Resource& add_resource(Resource resource);
  const Resource& resource_of(HostId host) const;  // empty if none has it
  void add_rack(std::vector<HostId> nodes);
  const std::vector<Rack>& racks() const { return racks_; }
  std::optional<std::size_t> rack_of(HostId host) const;
  void add_front_end(const std::string& name);
  // Where commands run by default: the first front end, or else `login`.
  std::optional<HostId> front_end() const { return front_end_ ? front_end_ : find(default_front_end); }

  std::optional<HostId> find(std::string_view name) const;
  // These two throw InputError, with the nearest valid name.
  HostId named(std::string_view name) const;
  std::vector<HostId> expand(std::string_view hostlist) const;
  // The names in a host list, with those of its nodes in place of a rack's.
  std::vector<std::string> names_in(std::string_view hostlist) const;
  std::string compress(std::span<const HostId> hosts) const;

 private:
  Cluster cluster_;
  std::vector<HostId> nodes_;
  std::unordered_map<std::string, HostId> by_name_;
  std::deque<Resource> resources_{1};
  std::vector<std::size_t> resource_of_host_;  // may stop short
  std::vector<Rack> racks_;
  std::unordered_map<HostId, std::size_t> rack_of_host_;
  std::optional<HostId> front_end_;
};

}  // namespace launchsim
