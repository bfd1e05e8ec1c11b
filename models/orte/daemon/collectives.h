// The tree fence (grpcomm/direct): contributions climb to mpirun, which xcasts the release. It has no timeout.
#pragma once

#include <map>
#include <set>

#include "models/orte/daemon/router.h"
#include "models/pmi/pmix/server.h"

namespace launchsim::orte {

class Collectives {
 public:
  Collectives(const Vm& vm, Vpid self, Router& router) : vm_(vm), self_(self), router_(router) {}

  void enter(const pmix::Fence& fence, pmix::ServerHost::FenceDone done);
  void receive(Vpid child, const peer::Contribution& contribution);
  void release(const order::Release& release);

  std::vector<Wait> waits() const;
  bool awaits_local_ranks() const;

 private:
  struct Tracker {
    std::set<Vpid> awaited;  // children, and this daemon for its own ranks
    fence::Blob blob;
    pmix::ServerHost::FenceDone done;
  };

  Tracker& tracker_of(const Signature& signature);
  void add_share(const Signature& signature, Vpid from, fence::Blob blob);

  const Vm& vm_;
  Vpid self_;
  Router& router_;
  std::map<Signature, std::uint32_t> entered_;  // by the signature of the first
  std::map<Signature, Tracker> trackers_;
};

}  // namespace launchsim::orte
