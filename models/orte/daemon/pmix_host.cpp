#include "models/orte/daemon/pmix_host.h"

#include <iterator>

namespace launchsim::orte {

PmixHost::PmixHost(Context& os, const Vm& vm, Vpid self, Router& router)
    : vm_(vm), router_(router), collectives_(vm, self, router), server_(os, *this) {}

void PmixHost::fence(const pmix::Fence& fence, FenceDone done) { collectives_.enter(fence, std::move(done)); }

// Upstream's countdown steps over zero at its usual 10 s, so a request waits for ever.
void PmixHost::direct_modex(const pmix::Proc& target, ModexDone done) {
  const Layout& layout = target.group->layout();
  const Vpid holder = vm_.daemon_on_host.at(layout.hosts()[layout.node_of(target.rank)]);
  modexes_[next_room_] = {holder, std::move(done)};
  router_.send(holder, peer::ModexRequest{next_room_++, target});
}

void PmixHost::serve(Vpid asker, const peer::ModexRequest& request) {
  server_.serve_modex(request.target, [this, asker, room = request.room](pmix::Status status, Bytes size) {
    router_.send(asker, peer::ModexResponse{room, status, size});
  });
}

void PmixHost::receive(const peer::ModexResponse& response) {
  const auto modex = modexes_.extract(response.room);
  if (!modex.empty()) modex.mapped().done(response.status);
}

void PmixHost::spawn(const pmix::Proc& client, const std::string& program, Rank ranks, const SpawnDone& done) {
  spawns_[next_room_] = done;
  router_.send(hnp, report::LaunchJob{next_room_++, client, program, ranks});
}

void PmixHost::receive(const peer::LaunchResponse& response) {
  const auto spawn = spawns_.extract(response.room);
  if (!spawn.empty()) spawn.mapped()(response.child ? pmix::Status::success : pmix::Status::error, response.child);
}

std::vector<Wait> PmixHost::waits() const {
  std::vector<Wait> waits = server_.waits();
  std::ranges::move(collectives_.waits(), std::back_inserter(waits));
  std::set<Vpid> holders;
  for (const auto& [room, modex] : modexes_) holders.insert(modex.holder);
  if (holders.erase(hnp) > 0) waits.push_back(vm_.wait_for("the answer to a direct modex", {hnp}));
  if (!holders.empty()) waits.push_back(vm_.wait_for("the answer to a direct modex", {holders.begin(), holders.end()}));
  if (!spawns_.empty()) waits.push_back(vm_.wait_for("the spawned job to start", {hnp}));
  return waits;
}

}  // namespace launchsim::orte
