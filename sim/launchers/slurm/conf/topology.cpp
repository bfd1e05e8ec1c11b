#include "sim/launchers/slurm/conf/topology.h"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "models/core/text.h"
#include "sim/formats/hostlist.h"

namespace launchsim::slurm {
namespace {

using SwitchPositions = std::map<std::string_view, std::uint32_t>;

std::uint32_t switch_named(const SwitchPositions& positions, const std::string& name) {
  if (const auto found = positions.find(name); found != positions.end()) return found->second;
  std::vector<std::string_view> names;
  for (const auto& entry : positions) names.push_back(entry.first);
  throw InputError(unknown_name("switch", name, names));
}

// Levels rise for ever in a loop, so the limit on levels catches those too.
void assign_switch_levels(std::vector<SwitchConfig>& switches, std::span<const ConfLine> lines) {
  for (bool changed = true; std::exchange(changed, false);) {
    for (std::size_t at = 0; at < switches.size(); ++at) {
      for (const std::uint32_t child : switches[at].children) {
        if (switches[child].level < switches[at].level) continue;
        switches[at].level = switches[child].level + 1;
        changed = true;
      }
      if (switches[at].level < max_switch_levels) continue;
      lines[at].front().place.fail(fmt::format("the switches under '{}' form a loop or have more than {} levels",
                                               switches[at].name, max_switch_levels));
    }
  }
}

}  // namespace

std::vector<SwitchConfig> read_switches(std::span<const ConfLine> lines, const Hosts& hosts, const Config& config,
                                        Omissions& omissions) {
  SwitchPositions positions;
  for (const ConfLine& line : lines) {
    const ConfPair& name = line.front();
    if (!equal_ignoring_case(name.key, "SwitchName")) name.place.fail("a line of topology.conf starts with SwitchName");
    if (!positions.emplace(name.value, positions.size()).second) {
      name.place.fail(fmt::format("switch '{}' is listed twice", name.value));
    }
  }
  std::vector<SwitchConfig> switches;
  for (const ConfLine& line : lines) {
    SwitchConfig& added = switches.emplace_back(SwitchConfig{.name = line.front().value});
    ConfRecord record;
    record.add(std::span(line).subspan(1));
    const ConfPair* nodes = record.take("Nodes");
    const ConfPair* children = record.take("Switches");
    record.dismiss_rest(ConfScope::network_switch, omissions);
    line.front().place.blame([&] {
      if ((nodes == nullptr) == (children == nullptr)) throw InputError("a switch has either Nodes or Switches");
      for (const std::string& name : expand_hostlist((nodes != nullptr ? nodes : children)->value)) {
        if (children != nullptr) {
          added.children.push_back(switch_named(positions, name));
        } else if (const auto host = hosts.find(name); host && config.node_on(*host) != no_node) {
          added.nodes.push_back(config.node_on(*host));
        } else {
          omissions.ignore(fmt::format("SwitchName={}", added.name), "its hosts that have no NodeName line");
        }
      }
    });
    std::sort(added.nodes.begin(), added.nodes.end());
  }
  assign_switch_levels(switches, lines);
  return switches;
}

void lay_cables(const Config& config, NetworkSpec& network) {
  if (network.topology != Topology::tree || config.switches.empty()) return;
  network.switches.resize(config.switches.size());
  network.switch_of_host.assign(config.node_of_host.size(), no_switch);
  for (auto id = static_cast<SwitchId>(config.switches.size()); id-- > 0;) {
    const SwitchConfig& listed = config.switches[id];
    network.switches[id].name = listed.name;
    for (const SwitchId child : listed.children) network.switches[child].parent = id;
    for (const NodeIndex node : listed.nodes) network.switch_of_host[index_of(config.nodes[node].host)] = id;
  }
}

}  // namespace launchsim::slurm
