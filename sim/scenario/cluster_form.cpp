#include "sim/scenario/cluster_form.h"

#include <memory>

#include "sim/formats/hostlist.h"
#include "sim/scenario/network_form.h"
#include "sim/scenario/resource_effects.h"

namespace launchsim {
namespace {

struct WrittenCluster {
  WrittenResource resource;
  std::deque<NodeGroup> groups;
};

Form node_group_form(Hosts& into, NodeGroup& group) {
  const auto hardware = std::make_shared<Hardware>();
  const auto add_nodes = [&into, &group, hardware](const Value& value) {
    std::vector<std::string> names = expand_hostlist(value.text);
    if (names.empty()) value.reject("at least one host");
    for (std::string& name : names) {
      hardware->name = std::move(name);
      group.nodes.push_back(into.add_node(*hardware));
    }
  };
  const Form members = form::object({
      {"cpus", "CPUs of each node.", form::integer(hardware->cpus, 1, most_cpus_of_a_node)},
      {"memory", "Memory of each node.", form::size(hardware->memory)},
      {"tmp_disk", "Temporary disk space of each node.", form::size(hardware->tmp_disk)},
      {"resource", "The group's description, with the keys of `cluster.resource`.", resource_form(group.written)},
      // Read last, when the hardware is known.
      {"names", "A host list, such as `n[1-4]`.", form::parsed(add_nodes), Need::required},
  });
  return form::then(members, [&group](const Value& value) {
    group.gives_cpus = value.find("cpus") != nullptr;
    group.gives_memory = value.find("memory") != nullptr;
  });
}

// Nodes that come from slurm.conf or a platform file are one group.
void apply_to_all_nodes(WrittenCluster& written, Hosts& hosts) {
  if (!hosts.nodes().empty()) written.groups.push_back({hosts.nodes()});
  apply_resources(written.resource, written.groups, hosts);
}

}  // namespace

Form cluster_form(Hosts& into, std::vector<Callback>& once_fixed) {
  const auto written = std::make_shared<WrittenCluster>();
  const Form members = form::object({
      {"nodes", "Groups of compute nodes.",
       form::list([&into, written] { return node_group_form(into, written->groups.emplace_back()); })},
      {"resource", "The resource description of all nodes.", resource_form(written->resource)},
      {"network", "What joins the hosts.", network_form(into, once_fixed)},
  });
  return form::then(members, [&into, &once_fixed, written](const Value& value) {
    if (!written->groups.empty()) apply_resources(written->resource, written->groups, into);
    // First, since the network's shape and the commands depend on it.
    once_fixed.insert(once_fixed.begin(), [&into, written, place = value.place] {
      place.blame([&] {
        if (written->groups.empty()) apply_to_all_nodes(*written, into);
        wire_resources(into);
      });
    });
  });
}

}  // namespace launchsim
