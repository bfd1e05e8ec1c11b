#include "sim/launchers/slurm/conf/topology.h"

#include <algorithm>
#include <map>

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

// The limit on levels catches loops too.
void check_levels(const std::vector<SwitchConfig>& switches, std::span<const ConfLine> lines) {
  for (SwitchIndex start = 0; start < switches.size(); ++start) {
    std::uint32_t levels = 0;
    for (SwitchIndex at = start; at != no_switch; at = switches[at].parent) {
      if (++levels <= max_switch_levels) continue;
      lines[at].front().place.fail(fmt::format("the switches above '{}' form a loop or have more than {} levels",
                                               switches[start].name, max_switch_levels));
    }
  }
}

}  // namespace

void read_switches(std::span<const ConfLine> lines, const Hosts& hosts, Omissions& omissions, Config& config) {
  SwitchPositions positions;
  for (const ConfLine& line : lines) {
    const ConfPair& name = line.front();
    if (!equal_ignoring_case(name.key, "SwitchName")) name.place.fail("a line of topology.conf starts with SwitchName");
    if (!positions.emplace(name.value, positions.size()).second) {
      name.place.fail(fmt::format("switch '{}' is listed twice", name.value));
    }
  }
  config.switches.resize(lines.size());
  for (SwitchIndex id = 0; id < lines.size(); ++id) {
    const ConfPair& name = lines[id].front();
    ConfRecord record;
    record.add(std::span(lines[id]).subspan(1));
    const ConfPair* nodes = record.take("Nodes");
    const ConfPair* children = record.take("Switches");
    record.dismiss_rest(ConfScope::network_switch, omissions);
    if ((nodes == nullptr) == (children == nullptr)) name.place.fail("a switch has either Nodes or Switches");
    config.switches[id].name = name.value;
    const auto adopt = [id](SwitchIndex& parent) { parent = std::min(parent, id); };
    name.place.blame([&] {
      for (const std::string& member :
           nodes != nullptr ? hosts.names_in(nodes->value) : expand_hostlist(children->value)) {
        if (children != nullptr) {
          adopt(config.switches[switch_named(positions, member)].parent);
        } else if (const auto host = hosts.find(member); host && config.node_on(*host) != no_node) {
          adopt(config.nodes[config.node_on(*host)].leaf);
        } else {
          omissions.ignore("SwitchName=" + name.value, "only its hosts that have no NodeName line");
        }
      }
    });
  }
  check_levels(config.switches, lines);
}

void lay_cables(const Config& config, NetworkSpec& network) {
  if (network.topology != Topology::tree || config.switches.empty()) return;
  static_assert(no_switch == launchsim::no_switch);
  for (const SwitchConfig& each : config.switches) network.switches.push_back({each.name, each.parent});
  network.switch_of_host.assign(config.node_of_host.size(), no_switch);
  for (const NodeConfig& node : config.nodes) network.switch_of_host[index_of(node.host)] = node.leaf;
}

}  // namespace launchsim::slurm
