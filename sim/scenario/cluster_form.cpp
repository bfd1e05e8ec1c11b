#include "sim/scenario/cluster_form.h"

#include <memory>

#include "sim/formats/hostlist.h"
#include "sim/scenario/network_form.h"

namespace launchsim {
namespace {

Form node_group_form(Hosts& into) {
  constexpr int most_cpus = 65'533;  // Slurm keeps the count in 16 bits
  const auto hardware = std::make_shared<Hardware>();
  const auto add_nodes = [&into, hardware](const Value& value) {
    std::vector<std::string> names = expand_hostlist(value.text);
    if (names.empty()) value.reject("at least one host");
    for (std::string& name : names) {
      hardware->name = std::move(name);
      into.add_node(*hardware);
    }
  };
  return form::object({
      {"cpus", "CPUs of each node.", form::integer(hardware->cpus, 1, most_cpus)},
      {"memory", "Memory of each node.", form::size(hardware->memory)},
      {"tmp_disk", "Temporary disk space of each node.", form::size(hardware->tmp_disk)},
      // Read last, when the hardware is known.
      {"names", "A host list, such as `n[1-4]`.", form::parsed(add_nodes), Need::required},
  });
}

}  // namespace

Form cluster_form(Hosts& into, std::vector<Callback>& once_fixed) {
  return form::object({
      {"nodes", "Groups of compute nodes.", form::list([&into] { return node_group_form(into); })},
      {"network", "What joins the hosts.", network_form(into, once_fixed)},
  });
}

}  // namespace launchsim
