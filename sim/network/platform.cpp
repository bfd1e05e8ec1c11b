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
      : cluster_(cluster), network_(cluster.network), stars_(network_.switches.size() + 1) {
    for (const Switch& each : network_.switches) stars_[position(each.parent)].has_switches = true;
  }

  std::vector<sg::Host*> build() {
    std::vector<sg::Host*> hosts;
    for (const Hardware& hardware : cluster_.hosts) {
      const SwitchId leaf = network_.switch_of(static_cast<HostId>(hosts.size()));
      const double bandwidth = hardware.bandwidth > 0 ? hardware.bandwidth : network_.bandwidth;
      for (SwitchId at = leaf; at != no_switch; at = network_.switches[at].parent)
        stars_[at].bandwidth_below += bandwidth;
      sg::NetZone* zone = star(leaf).centre;
      simgrid_api::join_star(zone, hosts.emplace_back(simgrid_api::new_host(zone, hardware.name)),
                             simgrid_api::uplink(zone, hardware.name, bandwidth, latency()));
    }
    for (SwitchId id = 0; id < network_.switches.size(); ++id) {
      if (stars_[id].bandwidth_below > 0) add_uplink(id);
    }
    star(no_switch).zone->seal();
    return hosts;
  }

 private:
  struct Star {
    sg::NetZone* zone = nullptr;
    // SimGrid 3.32 misroutes in a zone that has both zones and hosts or routers, so those get a zone of their own.
    sg::NetZone* centre = nullptr;
    simgrid_api::NetPoint* gateway = nullptr;
    double bandwidth_below = 0;  // of the hosts' links
    bool has_switches = false;
  };

  double latency() const { return to_seconds(network_.latency); }
  std::size_t position(SwitchId id) const { return id == no_switch ? stars_.size() - 1 : id; }

  const Star& star(SwitchId id) {
    Star& made = stars_[position(id)];
    if (made.zone != nullptr) return made;
    const bool core = id == no_switch;
    const std::string name = core ? "the core" : "switch " + network_.switches[id].name;
    made.zone = simgrid_api::star_zone(name, core ? nullptr : star(network_.switches[id].parent).zone);
    made.centre = made.has_switches ? simgrid_api::star_zone("centre of " + name, made.zone) : made.zone;
    made.gateway = simgrid_api::new_router(made.centre, "gateway of " + name);
    if (made.has_switches) simgrid_api::join_star(made.zone, made.centre, made.gateway, {});
    return made;
  }

  // The core stands for the top switch itself, so the way there is free.
  void add_uplink(SwitchId id) {
    const auto& [name, parent] = network_.switches[id];
    sg::NetZone* above = star(parent).zone;
    std::vector<sg::LinkInRoute> links;
    if (parent != no_switch) {
      const double full = stars_[id].bandwidth_below;
      links.push_back(simgrid_api::uplink(above, "above " + name, full / network_.oversubscription, latency()));
    }
    simgrid_api::join_star(above, stars_[id].zone, stars_[id].gateway, links);
  }

  const Cluster& cluster_;
  const NetworkSpec& network_;
  std::vector<Star> stars_;  // by switch, and then the core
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
  constexpr std::size_t most_hosts_remembered = 128;
  if (hosts_.size() > most_hosts_remembered) return look_up(from, to);
  routes_.resize(hosts_.size() * hosts_.size());
  std::optional<Route>& known = routes_[index_of(from) * hosts_.size() + index_of(to)];
  if (!known) known = look_up(from, to);
  return *known;
}

Route Platform::look_up(HostId from, HostId to) {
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
