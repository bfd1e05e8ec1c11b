// What a daemon does for its PMIx server beyond the node: fences, direct modex and spawn (orted/pmix).
#pragma once

#include <map>

#include "models/orte/daemon/collectives.h"

namespace launchsim::orte {

// The calls about one client's life are left to the daemon.
class PmixHost : public pmix::ServerHost {
 public:
  PmixHost(Context& os, const Vm& vm, Vpid self, Router& router);

  void fence(const pmix::Fence& fence, FenceDone done) override;
  void direct_modex(const pmix::Proc& target, ModexDone done) override;
  void spawn(const pmix::Proc& client, const std::string& program, Rank ranks, const SpawnDone& done) override;

  void serve(Vpid asker, const peer::ModexRequest& request);
  void receive(const peer::ModexResponse& response);
  void receive(const peer::LaunchResponse& response);

  pmix::Server& server() { return server_; }
  Collectives& collectives() { return collectives_; }
  const Collectives& collectives() const { return collectives_; }
  bool server_is_idle() const { return server_.waits().empty(); }
  std::vector<Wait> waits() const;

 private:
  struct Modex {
    Vpid holder;
    ModexDone done;
  };

  const Vm& vm_;
  Router& router_;
  Collectives collectives_;
  pmix::Server server_;
  std::uint64_t next_room_ = 0;
  std::map<std::uint64_t, Modex> modexes_;
  std::map<std::uint64_t, SpawnDone> spawns_;
};

}  // namespace launchsim::orte
