#include "models/slurm/ctld/backfill.h"

#include <algorithm>

#include <boost/dynamic_bitset.hpp>

#include "models/slurm/ctld/job_start.h"
#include "models/slurm/ctld/scheduler.h"

namespace launchsim::slurm {
namespace {

constexpr Duration longest_job = 24h * 365;  // what an unlimited job counts as
constexpr Duration resolution = 60s;         // bf_resolution

using NodeSet = boost::dynamic_bitset<>;

Duration planned_length(const Job& job) { return std::min(job.time_limit, longest_job); }

// The future, cut at every moment when the set of free nodes changes. Plans are for whole nodes.
class Plan {
 public:
  struct Slot {
    Time start;
    std::vector<Offer> nodes;
  };

  explicit Plan(const Controller& ctld) : ctld_(ctld) {
    const std::size_t count = ctld.config.nodes.size();
    std::vector<std::pair<Time, NodeIndex>> releases;
    for (NodeIndex node = 0; node < count; ++node) {
      if (ctld.records->nodes[node].takes_jobs()) releases.emplace_back(free_from(node), node);
    }
    std::ranges::sort(releases);
    spans_.push_back({ctld.second(), NodeSet(count), NodeSet(count)});
    for (const auto& [time, node] : releases) {
      if (time > spans_.back().from) spans_.push_back({time, spans_.back().free, NodeSet(count)});
      spans_.back().free.set(node);
    }
  }

  NodeSet promised_before(Time end) const {
    NodeSet nodes = spans_.front().promised;
    for (auto span = spans_.begin(); span != spans_.end() && span->from < end; ++span) nodes |= span->promised;
    return nodes;
  }

  std::optional<Slot> earliest_slot(const Job& job, Time latest) const {
    const std::uint32_t needed = demand_of(*job.request).min_nodes;
    NodeSet free;
    for (auto first = spans_.begin(); first != spans_.end() && first->from <= latest; ++first) {
      free = first->free;
      const Time end = first->from + planned_length(job);
      bool enough = free.count() >= needed;
      for (auto span = first + 1; enough && span != spans_.end() && span->from < end; ++span) {
        enough = (free &= span->free).count() >= needed;
      }
      if (!enough) continue;
      auto nodes = find_nodes(ctld_, job, Horizon::when_idle, [&](NodeIndex node) { return free[node]; });
      if (nodes) return Slot{first->from, std::move(*nodes)};
    }
    return std::nullopt;
  }

  // `promise` is for a job that has yet to start.
  void occupy(const std::vector<Offer>& nodes, Time from, Time to, bool promise) {
    NodeSet taken(ctld_.config.nodes.size());
    for (const Offer& offer : nodes) taken.set(offer.node);
    const std::size_t first = cut_at(from);
    const std::size_t end = cut_at(std::max(to / resolution * resolution, from + 1s));
    for (std::size_t span = first; span < end; ++span) {
      spans_[span].free -= taken;
      if (promise) spans_[span].promised |= taken;
    }
  }

 private:
  struct Span {
    Time from;
    NodeSet free;
    NodeSet promised;
  };

  Time free_from(NodeIndex node) const {
    Time time = ctld_.second();
    for (const JobId id : ctld_.records->usage[node].jobs) {
      const Job& job = ctld_.records->jobs.at(id);
      const Time end = job.state == JobState::running ? job.deadline() - job.time_limit + planned_length(job) : 0s;
      time = std::max({time, end, ctld_.second() + 1s});
    }
    return time;
  }

  std::size_t cut_at(Time time) {
    auto span = std::ranges::upper_bound(spans_, time, {}, &Span::from) - 1;
    if (span->from != time) span = spans_.insert(span + 1, {time, span->free, span->promised});
    return span - spans_.begin();
  }

  const Controller& ctld_;
  std::vector<Span> spans_;
};

std::size_t nodes_with_room(const Controller& ctld) {
  const bool sharing = std::ranges::any_of(ctld.records->partitions, [](const PartitionConfig& partition) {
    return partition.oversubscribe == OverSubscribe::yes || partition.oversubscribe == OverSubscribe::force;
  });
  std::size_t count = 0;
  for (NodeIndex node = 0; node < ctld.config.nodes.size(); ++node) {
    const bool room = sharing || ctld.records->usage[node].cpus < ctld.config.nodes[node].cpus;
    count += room && ctld.records->nodes[node].takes_jobs() ? 1 : 0;
  }
  return count;
}

// Plans matter only as limits on what starts now, so the queue is cut after the last job that might.
std::vector<Job*> candidates(Controller& ctld) {
  const std::size_t room = nodes_with_room(ctld);
  std::vector<Job*> jobs;
  std::size_t worth_planning = 0;
  for (auto next = ctld.queue.begin(); room > 0 && next != ctld.queue.end(); ++next) {
    Job& job = ctld.records->jobs.at(next->second);
    if (obstacle_to(ctld, job) != Error::none) continue;
    jobs.push_back(&job);
    if (demand_of(*job.request).min_nodes <= room) worth_planning = jobs.size();
    if (jobs.size() == ctld.config.bf_max_job_test) break;
  }
  jobs.resize(worth_planning);
  return jobs;
}

}  // namespace

void backfill(Controller& ctld) {
  if (!std::exchange(ctld.backfill_is_stale, false) || ctld.queue.empty()) return;
  const std::vector<Job*> jobs = candidates(ctld);
  if (jobs.empty()) return;
  Plan plan(ctld);
  const Time now = ctld.second();
  std::size_t room = nodes_with_room(ctld);

  for (auto next = jobs.begin(); next != jobs.end() && room > 0; ++next) {
    Job& job = **next;
    if (demand_of(*job.request).min_nodes <= room) {
      const NodeSet promised = plan.promised_before(now + planned_length(job));
      if (const auto nodes = find_nodes(ctld, job, Horizon::now, [&](NodeIndex node) { return !promised[node]; })) {
        start_job(ctld, job, *nodes);
        plan.occupy(*nodes, now, now + planned_length(job), false);
        room = nodes_with_room(ctld);
        continue;
      }
    }
    if (const auto slot = plan.earliest_slot(job, now + ctld.config.bf_window)) {
      plan.occupy(slot->nodes, slot->start, slot->start + planned_length(job), true);
    }
  }
}

std::optional<Time> expected_start(const Controller& ctld, const Job& job) {
  if (find_nodes(ctld, job, Horizon::now)) return ctld.second();
  const auto slot = Plan(ctld).earliest_slot(job, never);
  return slot ? std::optional(slot->start) : std::nullopt;
}

}  // namespace launchsim::slurm
