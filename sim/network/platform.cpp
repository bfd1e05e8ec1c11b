#include "sim/network/platform.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <unordered_set>

#include <fmt/core.h>

#include "models/core/errors.h"
#include "sim/network/simgrid_zones.h"

namespace launchsim {
namespace {

// Stars within stars. Names with a space cannot clash with a host's.
class TreeBuilder {
 public:
  explicit TreeBuilder(const Cluster& cluster)
      : cluster_(cluster), network_(cluster.network), zones_(network_.switches.size()), below_(zones_.size()) {}

  std::vector<sg::Host*> build() {
    std::vector<sg::Host*> hosts;
    for (const Hardware& hardware : cluster_.hosts) {
      const SwitchId leaf = network_.switch_of(static_cast<HostId>(hosts.size()));
      for (SwitchId at = leaf; at != no_switch; at = network_.switches[at].parent) ++below_[at];
      sg::NetZone* star = zone(leaf);
      simgrid_api::join_star(star, hosts.emplace_back(simgrid_api::new_host(star, hardware.name)),
                             simgrid_api::uplink(star, hardware.name, network_.bandwidth, latency()));
    }
    for (SwitchId id = 0; id < zones_.size(); ++id) {
      if (zones_[id] != nullptr) add_uplink(id);
    }
    core_->seal();
    return hosts;
  }

 private:
  double latency() const { return to_seconds(network_.latency); }

  sg::NetZone* zone(SwitchId id) {
    if (id == no_switch) return core_;
    const Switch& wanted = network_.switches[id];
    if (zones_[id] == nullptr) zones_[id] = simgrid_api::star_zone("switch " + wanted.name, zone(wanted.parent));
    return zones_[id];
  }

  // The core stands for the top switch itself, so the way there is free.
  void add_uplink(SwitchId id) {
    const SwitchId parent = network_.switches[id].parent;
    const double full = network_.bandwidth * static_cast<double>(below_[id]);
    const bool top = parent == no_switch;
    sg::NetZone* star = zone(parent);
    simgrid_api::join_star(star, zones_[id],
                           simgrid_api::uplink(star, "above " + network_.switches[id].name,
                                               top ? full : full / network_.oversubscription, top ? 0 : latency()));
  }

  const Cluster& cluster_;
  const NetworkSpec& network_;
  sg::NetZone* core_ = simgrid_api::star_zone("the cluster", nullptr);
  std::vector<sg::NetZone*> zones_;
  std::vector<std::size_t> below_;  // hosts under each switch
};

// A host that has no port takes a free one, or else shares one from the end.
void fill_in_ports(std::vector<sg::Host*>& hosts, const std::vector<sg::Host*>& ports) {
  const std::unordered_set<const sg::Host*> taken(hosts.begin(), hosts.end());
  auto free = ports.begin();
  std::size_t shared = 0;
  for (sg::Host*& host : hosts) {
    if (host != nullptr) continue;
    free = std::find_if(free, ports.end(), [&](const sg::Host* port) { return !taken.contains(port); });
    host = free != ports.end() ? *free++ : ports[ports.size() - 1 - shared++ % ports.size()];
  }
}

}  // namespace

Platform::Platform(const Cluster& cluster) : network_(cluster.network), hosts_(cluster.hosts.size()) {
  if (network_.topology == Topology::tree || network_.topology == Topology::star) {
    hosts_ = TreeBuilder(cluster).build();
  } else if (network_.topology == Topology::platform) {
    sg::Engine* engine = sg::Engine::get_instance();
    engine->load_platform(network_.platform_file);
    engine->seal_platform();
    std::ranges::transform(cluster.hosts, hosts_.begin(),
                           [&](const Hardware& host) { return engine->host_by_name_or_null(host.name); });
    fill_in_ports(hosts_, hosts_by_name(*engine));
  } else {
    fill_in_ports(hosts_, simgrid_api::regular_zone(network_));
  }
}

Route Platform::route(HostId from, HostId to) {
  if (share_port(from, to)) return {2 * network_.latency, network_.bandwidth};
  links_.clear();
  double latency = 0;
  host(from)->route_to(host(to), links_, &latency);
  if (links_.empty() && latency == 0) {
    throw InputError(fmt::format("{}: there is no route from {} to {}", network_.platform_file, host(from)->get_name(),
                                 host(to)->get_name()));
  }
  double bandwidth = std::numeric_limits<double>::max();
  for (const sg::Link* link : links_) bandwidth = std::min(bandwidth, link->get_bandwidth());
  return {from_seconds(latency), bandwidth};
}

std::vector<sg::Host*> hosts_by_name(const sg::Engine& engine) {
  std::vector<sg::Host*> hosts = engine.get_all_hosts();
  std::ranges::sort(
      hosts, [](const sg::Host* a, const sg::Host* b) { return strverscmp(a->get_cname(), b->get_cname()) < 0; });
  return hosts;
}

}  // namespace launchsim
