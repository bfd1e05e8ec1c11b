#include "models/slurm/placement/node_selection.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace launchsim::slurm {
namespace {

// Consecutive nodes on offer, not counting the required ones among them.
struct Stretch {
  std::size_t begin;
  std::size_t end;
  std::int64_t nodes = 0;
  std::int64_t cpus = 0;
  std::optional<std::size_t> first_required;
};

class BestFit {
 public:
  BestFit(const Demand& demand, std::vector<Offer> offers)
      : demand_(demand),
        offers_(std::move(offers)),
        nodes_left_(std::min<std::int64_t>(demand.wanted_nodes, std::ssize(offers_))),
        cpus_left_(static_cast<std::int64_t>(demand.cpus)) {}

  std::optional<std::vector<Offer>> choose() {
    std::vector<Stretch> stretches = find_stretches();
    if (chosen_.size() < demand_.required_nodes) return std::nullopt;
    if (demand_.contiguous) keep_one_sufficient(stretches);
    if (needs_largest_nodes()) {
      take_largest();
    } else if (!demand_.best_fit && !demand_.contiguous) {
      for (const Offer& offer : offers_) take_if_wanted(offer);
    } else {
      take_by_fit(std::move(stretches));
    }
    if (cpus_left_ > 0 || chosen_.size() < demand_.min_nodes) return std::nullopt;
    std::ranges::sort(chosen_, {}, &Offer::node);
    return std::move(chosen_);
  }

 private:
  std::vector<Stretch> find_stretches() {
    std::vector<Stretch> stretches;
    for (std::size_t i = 0; i < offers_.size(); ++i) {
      if (i == 0 || offers_[i].node != offers_[i - 1].node + 1) stretches.push_back({i, i});
      Stretch& stretch = stretches.back();
      ++stretch.end;
      if (offers_[i].required) {
        if (!stretch.first_required) stretch.first_required = i;
        take(offers_[i]);
      } else {
        ++stretch.nodes;
        stretch.cpus += offers_[i].cpus;
      }
    }
    return stretches;
  }

  bool suffices(const Stretch& stretch) const { return stretch.nodes >= nodes_left_ && stretch.cpus >= cpus_left_; }
  bool wants_more() const { return (nodes_left_ > 0 || cpus_left_ > 0) && chosen_.size() < demand_.max_nodes; }

  void keep_one_sufficient(std::vector<Stretch>& stretches) const {
    std::erase_if(stretches, [&](const Stretch& stretch) {
      return !suffices(stretch) || (demand_.required_nodes > 0 && !stretch.first_required);
    });
  }

  // With a cap on the node count, small nodes could use it up before there are enough CPUs.
  bool needs_largest_nodes() const {
    if (demand_.contiguous || demand_.max_nodes == unlimited || offers_.empty()) return false;
    const auto [least, most] = std::ranges::minmax(offers_, {}, &Offer::cpus);
    return least.cpus != most.cpus &&
           cpus_left_ > std::int64_t{least.cpus} * (std::int64_t{demand_.max_nodes} - std::ssize(chosen_));
  }

  void take_largest() {
    std::ranges::stable_sort(offers_, std::greater{}, &Offer::cpus);
    for (const Offer& offer : offers_) take_if_wanted(offer);
  }

  // Beside required nodes first; then the smallest stretch that suffices, or else the largest.
  void take_by_fit(std::vector<Stretch> stretches) {
    std::ranges::stable_sort(stretches, std::greater{}, [](const Stretch& stretch) {
      return std::pair{stretch.first_required.has_value(), stretch.cpus};
    });
    for (auto next = stretches.begin(); next != stretches.end() && wants_more(); ++next) {
      if (!next->first_required && suffices(*next)) {
        const auto fit = [&](const Stretch& stretch) { return std::tuple{!suffices(stretch), stretch.cpus}; };
        return take_from(*std::ranges::min_element(next, stretches.end(), {}, fit));
      }
      take_from(*next);
    }
  }

  void take_from(const Stretch& stretch) {
    const std::size_t start = stretch.first_required.value_or(stretch.begin);
    for (std::size_t i = start; i < stretch.end && wants_more(); ++i) take_if_wanted(offers_[i]);
    for (std::size_t i = start; i > stretch.begin && wants_more(); --i) take_if_wanted(offers_[i - 1]);
  }

  void take_if_wanted(const Offer& offer) {
    if (!offer.required && wants_more()) take(offer);
  }

  void take(const Offer& offer) {
    chosen_.push_back(offer);
    --nodes_left_;
    cpus_left_ -= offer.cpus;
  }

  const Demand& demand_;
  std::vector<Offer> offers_;
  std::vector<Offer> chosen_;
  std::int64_t nodes_left_;
  std::int64_t cpus_left_;
};

std::vector<Offer> usable_offers(const Demand& demand, std::span<const Offer> offers, std::uint32_t heaviest) {
  std::vector<Offer> usable;
  usable.reserve(offers.size());
  for (Offer offer : offers) {
    offer.cpus = std::min(offer.cpus, demand.most_cpus_per_node) / demand.cpus_per_task * demand.cpus_per_task;
    if (offer.cpus >= demand.least_cpus_per_node && (offer.required || offer.weight <= heaviest)) {
      usable.push_back(offer);
    }
  }
  return usable;
}

// Each node in turn takes all that it can while leaving the minimum for the rest of the least node count.
void trim_cpus(const Demand& demand, std::vector<Offer>& chosen) {
  std::uint64_t spare =
      demand.cpus - std::min(demand.cpus, std::uint64_t{demand.least_cpus_per_node} * demand.min_nodes);
  std::uint64_t total = 0;
  std::uint32_t taken = 0;
  for (Offer& offer : chosen) {
    if (++taken > demand.min_nodes) spare -= std::min<std::uint64_t>(spare, demand.least_cpus_per_node);
    const std::uint64_t extra = std::min<std::uint64_t>(offer.cpus - demand.least_cpus_per_node, spare);
    offer.cpus = demand.least_cpus_per_node + static_cast<std::uint32_t>(extra);
    spare -= extra;
    total += offer.cpus;
  }
  // Nodes beyond the least count bring a surplus, which the fullest give back.
  for (std::uint32_t level = std::ranges::max(chosen, {}, &Offer::cpus).cpus;
       total > demand.cpus && level > demand.least_cpus_per_node; level -= demand.cpus_per_task) {
    for (auto offer = chosen.rbegin(); offer != chosen.rend() && total > demand.cpus; ++offer) {
      if (offer->cpus != level) continue;
      offer->cpus -= demand.cpus_per_task;
      total -= demand.cpus_per_task;
    }
  }
}

}  // namespace

Demand demand_of(const JobRequest& request) {
  const Shape& shape = request.shape;
  const auto required = static_cast<std::uint32_t>(shape.required.size());
  Demand demand{.required_nodes = required, .contiguous = request.contiguous};
  demand.min_nodes = std::max({shape.min_nodes, required, 1U});
  demand.max_nodes = shape.max_nodes > 0 ? shape.max_nodes : unlimited;
  if (shape.tasks > 0) {
    if (shape.tasks_per_node > 0 && shape.min_nodes == 0) {
      demand.min_nodes = std::max(demand.min_nodes, (shape.tasks - 1) / shape.tasks_per_node + 1);
    }
    demand.min_nodes = std::max(std::min(demand.min_nodes, shape.tasks), required);
    demand.max_nodes = std::min(demand.max_nodes, shape.tasks);
  }
  demand.max_nodes = std::max(demand.max_nodes, demand.min_nodes);
  demand.wanted_nodes = shape.max_nodes > 0 ? demand.max_nodes : demand.min_nodes;
  demand.cpus = demand.min_nodes;
  if (shape.overcommit) return demand;

  demand.cpus_per_task = shape.task_cpus();
  demand.least_cpus_per_node = std::max(shape.tasks_per_node, 1U) * demand.cpus_per_task;
  if (shape.tasks_per_node > 0) demand.most_cpus_per_node = demand.least_cpus_per_node;
  demand.cpus = shape.tasks > 0 ? std::uint64_t{shape.tasks} * demand.cpus_per_task
                                : std::uint64_t{demand.min_nodes} * demand.least_cpus_per_node;
  return demand;
}

std::optional<std::vector<Offer>> select_nodes(const Demand& demand, std::span<const Offer> offers) {
  if (offers.size() < demand.min_nodes) return std::nullopt;
  std::set<std::uint32_t> weights;
  for (const Offer& offer : offers) weights.insert(offer.weight);
  for (const std::uint32_t heaviest : weights) {
    auto chosen = BestFit(demand, usable_offers(demand, offers, heaviest)).choose();
    if (!chosen || (chosen->size() < demand.wanted_nodes && heaviest != *weights.rbegin())) continue;
    trim_cpus(demand, *chosen);
    return chosen;
  }
  return std::nullopt;
}

}  // namespace launchsim::slurm
