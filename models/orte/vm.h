// The daemons of one mpirun, which upstream calls the virtual machine.
#pragma once

#include <map>
#include <memory>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "models/orte/radix_tree.h"
#include "models/orte/request.h"
#include "models/pmi/pmix/namespace.h"

namespace launchsim::orte {

// Upstream sends every daemon a copy of this, on its command line and with the launch message. Here there is one: only
// mpirun writes it, and a daemon reads an address only after the message that would have carried it.
struct Vm {
  struct Member {
    std::optional<HostId> host;
    std::uint32_t node = 0;  // position in Request::nodes
    Port port = Port::any;   // until it has reported
  };

  // Which daemons a collective of one namespace involves.
  struct Involvement {
    std::unordered_set<Vpid> with_ranks;
    std::unordered_set<Vpid> with_ranks_in_subtree;
  };

  Request request;
  CommandId command = CommandId::none;
  RadixTree tree{1, 1};
  std::vector<Member> daemons;  // by vpid
  std::unordered_map<HostId, Vpid> daemon_on_host;
  mutable std::map<std::string, Involvement> involvements;  // worked out once, for all daemons

  const Parameters& parameters() const { return request.parameters; }
  const Costs& costs() const { return request.costs; }
  bool has(const Quirk& quirk) const { return request.quirks.has(quirk); }
  // Whether daemons start their children and depend on them, in place of each depending on mpirun.
  bool tree_spawn() const { return request.plm == Plm::rsh && !parameters().no_tree_spawn; }
  const std::string& node_name(Vpid daemon) const { return request.nodes[daemons[daemon].node].name; }

  const Involvement& involvement_of(const pmix::Namespace& group) const;
  // A wait for some orteds, or for mpirun alone.
  Wait wait_for(std::string what, const std::vector<Vpid>& awaited) const;
};

using VmPtr = std::shared_ptr<const Vm>;

}  // namespace launchsim::orte
