#include "sim/scenario/network_form.h"

#include <memory>

#include <fmt/core.h>

#include "sim/network/platform_file.h"
#include "sim/network/shape.h"

namespace launchsim {
namespace {

struct NetworkTexts {
  PlacedText shape;
  PlacedText platform;
};

void adopt_platform(const PlacedText& file, Hosts& hosts) {
  NetworkSpec& network = hosts.network();
  if (network.topology != Topology::tree) throw InputError("give either a topology or a platform");
  network.topology = Topology::platform;
  network.platform_file = std::filesystem::absolute(file.place.resolve(file.text));
  std::vector<Hardware> offered = probe_platform_file(file.place.resolve(file.text));
  if (offered.size() < hosts.nodes().size()) {
    throw InputError(fmt::format("it has {} hosts, for {} nodes", offered.size(), hosts.nodes().size()));
  }
  if (!hosts.nodes().empty()) return;
  for (Hardware& host : offered) {
    if (host.name != "login" && host.name != "ctl0") hosts.add_node(std::move(host));
  }
}

void settle_shape(const PlacedText& shape, Hosts& hosts) {
  NetworkSpec& network = hosts.network();
  const bool regular = network.topology == Topology::fat_tree || network.topology == Topology::dragonfly ||
                       network.topology == Topology::torus;
  if (!regular && shape.text.empty()) return;
  if (!regular) throw InputError("a shape needs the topology fat_tree, dragonfly or torus");
  const std::size_t all = hosts.cluster().hosts.size();
  network.shape = shape.text.empty() ? shape_for(network.topology, all)
                                     : parse_shape(network.topology, shape.text, hosts.nodes().size());
  name_edge_switches(network, all);
}

}  // namespace

Form network_form(Hosts& hosts, std::vector<Callback>& once_fixed) {
  NetworkSpec& network = hosts.network();
  const auto texts = std::make_shared<NetworkTexts>();
  const Form members = form::object({
      {"bandwidth", "Of each host's link to its switch, each way.", form::bandwidth(network.bandwidth)},
      {"latency", "Of each link. In a star a message crosses two.", form::duration(network.latency)},
      {"tcp_retries2", "Linux's setting of that name: how long TCP retransmits before it gives up.",
       form::integer(network.tcp_retries2, 1, 255)},
      {"topology", "By default the tree of topology.conf, or a star if there is none.",
       form::choice<Topology>("topology", network.topology,
                              {{"tree", Topology::tree},
                               {"star", Topology::star},
                               {"fat_tree", Topology::fat_tree},
                               {"dragonfly", Topology::dragonfly},
                               {"torus", Topology::torus}})},
      {"shape", "Of a fat tree, dragonfly or torus, as SimGrid's `topo_parameters`. By default, an even one that fits.",
       form::text(texts->shape)},
      {"oversubscription", "In a tree, the bandwidth of the hosts below a switch over that of its uplink.",
       form::number(network.oversubscription, 0.01, 100'000)},
      {"platform", "A SimGrid platform file, in place of a topology.", form::text(texts->platform)},
  });
  return form::then(members, [&hosts, &once_fixed, texts](const Value& value) {
    if (!texts->platform.text.empty()) texts->platform.place.blame([&] { adopt_platform(texts->platform, hosts); });
    const Place place = texts->shape.text.empty() ? value.place : texts->shape.place;
    once_fixed.emplace_back([&hosts, texts, place] { place.blame([&] { settle_shape(texts->shape, hosts); }); });
  });
}

}  // namespace launchsim
