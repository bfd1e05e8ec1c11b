#include "models/orte/daemon/collectives.h"

#include <algorithm>

namespace launchsim::orte {

// A child that is already lost is not expected, so the fence can complete without its subtree.
Collectives::Tracker& Collectives::tracker_of(const Signature& signature) {
  const auto [position, fresh] = trackers_.try_emplace(signature);
  Tracker& tracker = position->second;
  if (!fresh) return tracker;
  for (const pmix::NamespacePtr& group : signature.groups) {
    const Vm::Involvement& involved = vm_.involvement_of(*group);
    if (involved.with_ranks.contains(self_)) tracker.awaited.insert(self_);
    for (const Vpid child : router_.children()) {
      if (involved.with_ranks_in_subtree.contains(child)) tracker.awaited.insert(child);
    }
  }
  return tracker;
}

void Collectives::enter(const pmix::Fence& fence, pmix::ServerHost::FenceDone done) {
  const Signature signature{fence.groups, entered_[{fence.groups}]++};
  tracker_of(signature).done = std::move(done);
  add_share(signature, self_, fence.blob);
}

void Collectives::receive(Vpid child, const peer::Contribution& contribution) {
  add_share(contribution.signature, child, contribution.blob);
}

void Collectives::add_share(const Signature& signature, Vpid from, fence::Blob blob) {
  Tracker& tracker = tracker_of(signature);
  if (tracker.awaited.erase(from) == 0) return;
  tracker.blob += blob;
  if (!tracker.awaited.empty()) return;
  if (self_ == hnp) return router_.send(hnp, order::Release{signature, tracker.blob});
  router_.send_to_neighbour(
      vm_.tree.parent(self_),
      std::make_shared<Envelope>(self_, Envelope::next_hop, peer::Contribution{signature, tracker.blob}));
}

void Collectives::release(const order::Release& release) {
  const auto tracker = trackers_.extract(release.signature);
  if (!tracker.empty() && tracker.mapped().done) tracker.mapped().done(pmix::Status::success, release.all);
}

bool Collectives::awaits_local_ranks() const {
  return std::ranges::any_of(trackers_, [this](const auto& entry) { return entry.second.awaited.contains(self_); });
}

std::vector<Wait> Collectives::waits() const {
  std::vector<Wait> waits;
  for (const auto& [signature, tracker] : trackers_) {
    std::vector<Vpid> children(tracker.awaited.begin(), tracker.awaited.end());
    std::erase(children, self_);
    if (!children.empty()) waits.push_back(vm_.wait_for("its subtrees' shares of the fence", children));
    if (tracker.awaited.empty()) waits.push_back(vm_.wait_for("the release of the fence", {vm_.tree.parent(self_)}));
  }
  return waits;
}

}  // namespace launchsim::orte
