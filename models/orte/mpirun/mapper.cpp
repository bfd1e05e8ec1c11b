#include "models/orte/mpirun/mapper.h"

#include <algorithm>

#include <fmt/core.h>

namespace launchsim::orte {
namespace {

// One app context's ranks, counted out to nodes. The next app context starts from where this one started.
class AppMapping {
 public:
  AppMapping(std::vector<NodeLoad>& nodes, const AppContext& app, const MappingPolicy& policy, std::uint32_t& bookmark)
      : nodes_(nodes), policy_(policy) {
    const std::size_t listed = app.nodes.empty() ? nodes.size() : app.nodes.size();
    for (std::uint32_t i = 0; i < listed; ++i) {
      const std::uint32_t node = app.nodes.empty() ? i : app.nodes[i];
      if (nodes[node].usable && nodes[node].room(policy.oversubscribe) > 0) shares_.push_back({node});
    }
    std::rotate(shares_.begin(), std::ranges::lower_bound(shares_, bookmark, {}, &Share::node), shares_.end());
    const auto has_free_slot = [&](const Share& share) { return nodes[share.node].free_slots() > 0; };
    std::rotate(shares_.begin(), std::ranges::find_if(shares_, has_free_slot), shares_.end());
    if (!shares_.empty()) bookmark = shares_.front().node;
    for (const Share& share : shares_) on_offer_ += offer_of(nodes[share.node]);
    left_ = app.ranks > 0 ? app.ranks : on_offer_;
  }

  // Returns why the ranks do not fit, if they do not.
  std::string count_out() {
    const std::uint64_t wanted = left_;
    if (wanted > max_ranks)
      return fmt::format("{} ranks are more than the {} that can be simulated", wanted, max_ranks);
    if (wanted == 0) return "no slot is free";
    const bool fits = wanted <= on_offer_;
    if (policy_.by == MappingPolicy::By::node) {
      share_evenly(!fits && policy_.oversubscribe);
    } else {
      for (Share& share : shares_) give(share, offer_of(nodes_[share.node]), policy_.oversubscribe);
      if (policy_.by == MappingPolicy::By::slot && policy_.oversubscribe) share_evenly(true);
    }
    return left_ == 0 ? "" : fmt::format("{} ranks were asked for, and there is room for {}", wanted, wanted - left_);
  }

  void number(std::vector<std::uint32_t>& node_of_rank) {
    std::ranges::sort(shares_, {}, &Share::node);
    while (!shares_.empty()) {
      for (Share& share : shares_) {
        const Rank now = policy_.rank_by_node ? std::min<Rank>(share.ranks, 1) : share.ranks;
        node_of_rank.insert(node_of_rank.end(), now, share.node);
        share.ranks -= now;
      }
      std::erase_if(shares_, [](const Share& share) { return share.ranks == 0; });
    }
  }

 private:
  struct Share {
    std::uint32_t node;
    Rank ranks = 0;
  };

  std::uint64_t offer_of(const NodeLoad& node) const {
    if (policy_.by == MappingPolicy::By::per_node) return policy_.each;
    if (policy_.by == MappingPolicy::By::per_cpu) return std::uint64_t{policy_.each} * node.cpus;
    return node.room(false);
  }

  void give(Share& share, std::uint64_t ranks, bool beyond_slots) {
    NodeLoad& node = nodes_[share.node];
    const auto given = static_cast<Rank>(std::min({ranks, left_, std::uint64_t{node.room(beyond_slots)}}));
    share.ranks += given;
    node.in_use += given;
    left_ -= given;
  }

  // In passes. Each divides what is left by the number of nodes that took part in the pass before, and the first nodes
  // that still have room get the remainder.
  void share_evenly(bool beyond_slots) {
    std::vector<Share*> open;
    for (Share& share : shares_) open.push_back(&share);
    while (left_ > 0 && !open.empty()) {
      const std::uint64_t each = std::max<std::uint64_t>(left_ / open.size(), 1);
      const std::uint64_t with_extra = left_ > open.size() ? left_ % open.size() : 0;
      std::erase_if(open, [&](const Share* share) { return nodes_[share->node].room(beyond_slots) == 0; });
      for (std::size_t i = 0; i < open.size(); ++i) give(*open[i], each + (i < with_extra ? 1 : 0), beyond_slots);
    }
  }

  std::vector<NodeLoad>& nodes_;
  const MappingPolicy& policy_;
  std::vector<Share> shares_;
  std::uint64_t on_offer_ = 0;
  std::uint64_t left_ = 0;
};

// Ranks that the file leaves out go to the first free slots.
std::string follow_rankfile(std::vector<NodeLoad>& nodes, const AppContext& app, const MappingPolicy& policy,
                            std::vector<std::uint32_t>& node_of_rank) {
  const std::size_t end = app.ranks > 0 ? node_of_rank.size() + app.ranks : policy.rankfile.size();
  std::uint32_t spare = 0;
  while (node_of_rank.size() < end) {
    const std::size_t rank = node_of_rank.size();
    std::uint32_t node = rank < policy.rankfile.size() ? policy.rankfile[rank] : MappingPolicy::unlisted;
    if (node == MappingPolicy::unlisted) {
      while (spare < nodes.size() && (!nodes[spare].usable || nodes[spare].room(false) == 0)) ++spare;
      node = spare;
    }
    if (node >= nodes.size() || !nodes[node].usable || nodes[node].room(policy.oversubscribe) == 0) {
      return fmt::format("the rankfile leaves rank {} without a slot", rank);
    }
    ++nodes[node].in_use;
    node_of_rank.push_back(node);
  }
  return "";
}

}  // namespace

std::uint32_t NodeLoad::room(bool oversubscribe) const {
  const std::uint32_t bound = max_slots > 0 ? max_slots : UINT32_MAX;
  const std::uint32_t limit = oversubscribe ? bound : std::min(slots, bound);
  return limit > in_use ? limit - in_use : 0;
}

Placement map_job(std::vector<NodeLoad> nodes, std::span<const AppContext> apps, const MappingPolicy& policy,
                  std::uint32_t bookmark) {
  Placement placement;
  for (const AppContext& app : apps) {
    if (policy.rankfile.empty()) {
      AppMapping mapping(nodes, app, policy, bookmark);
      placement.failure = mapping.count_out();
      mapping.number(placement.node_of_rank);
    } else {
      placement.failure = follow_rankfile(nodes, app, policy, placement.node_of_rank);
    }
    if (!placement.failure.empty()) break;
    placement.app_ends.push_back(static_cast<Rank>(placement.node_of_rank.size()));
  }
  return placement;
}

}  // namespace launchsim::orte
