#include "models/orte/vm.h"

namespace launchsim::orte {

const Vm::Involvement& Vm::involvement_of(const pmix::Namespace& group) const {
  const auto [position, fresh] = involvements.try_emplace(group.name());
  Involvement& involvement = position->second;
  if (!fresh) return involvement;
  for (const HostId host : group.layout().hosts()) {
    Vpid daemon = daemon_on_host.at(host);
    involvement.with_ranks.insert(daemon);
    while (involvement.with_ranks_in_subtree.insert(daemon).second) daemon = tree.parent(daemon);
  }
  return involvement;
}

Wait Vm::wait_for(std::string what, const std::vector<Vpid>& awaited) const {
  Wait wait{.what = std::move(what), .peer = awaited == std::vector{hnp} ? "mpirun" : "orted"};
  for (const Vpid daemon : awaited) {
    if (const auto host = daemons[daemon].host) wait.hosts.push_back(*host);
  }
  return wait;
}

}  // namespace launchsim::orte
