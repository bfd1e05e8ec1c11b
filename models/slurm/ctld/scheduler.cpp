#include "models/slurm/ctld/scheduler.h"

#include <algorithm>

#include "models/slurm/ctld/job_start.h"
#include "models/slurm/ctld/usage.h"

namespace launchsim::slurm {
namespace {

bool suits(const JobRequest& request, const NodeConfig& node) {
  return request.memory_per_node.value_or(0) <= node.memory && request.tmp_disk <= node.tmp_disk &&
         !std::ranges::binary_search(request.shape.excluded, node.host) &&
         std::ranges::all_of(request.features, [&](const std::string& feature) {
           return std::ranges::find(node.features, feature) != node.features.end();
         });
}

std::uint32_t free_cpus(const NodeUsage& usage, std::uint32_t cpus, bool whole, std::uint32_t share) {
  if (usage.completing > 0) return 0;
  if (share > 1 && usage.unshared == 0) {
    if (whole) return usage.running < share ? cpus : 0;
    return std::min(cpus, cpus * share - std::min(cpus * share, usage.cpus));
  }
  return whole && usage.running > 0 ? 0 : cpus - std::min(cpus, usage.cpus);
}

std::uint32_t cpus_within_memory(const Controller& ctld, const Job& job, const NodeConfig& node, Bytes used,
                                 std::uint32_t cpus) {
  const Bytes free = node.memory - std::min(node.memory, used);
  const Bytes fixed = memory_needed(ctld, job, job.partition, node, 0);
  const Bytes per_cpu = memory_needed(ctld, job, job.partition, node, 1) - fixed;
  if (fixed > free) return 0;
  return per_cpu == 0 ? cpus : static_cast<std::uint32_t>(std::min<Bytes>(cpus, free / per_cpu));
}

std::vector<Offer> gather_offers(const Controller& ctld, const Job& job, Horizon horizon, const NodeFilter& allowed,
                                 std::uint32_t share) {
  const JobRequest& request = *job.request;
  const PartitionConfig& partition = ctld.records->partitions[job.partition];
  const bool whole = takes_whole_nodes(ctld.config, request, partition);
  const NodeUsage unused;
  std::vector<Offer> offers;
  for (const NodeIndex index : partition.nodes) {
    const Node& state = ctld.records->nodes[index];
    if (horizon == Horizon::ever ? state.state == NodeState::future : !state.takes_jobs()) continue;
    const NodeConfig& node = ctld.config.nodes[index];
    const NodeUsage& usage = horizon == Horizon::now ? ctld.records->usage[index] : unused;
    std::uint32_t cpus = free_cpus(usage, node.cpus, whole, share);
    if (cpus == 0 || (allowed && !allowed(index)) || !suits(request, node)) continue;
    cpus = cpus_within_memory(ctld, job, node, usage.memory, cpus);
    if (cpus == 0 || (whole && cpus < node.cpus)) continue;
    if (!whole)
      cpus = static_cast<std::uint32_t>(
          std::min<std::uint64_t>(cpus, std::uint64_t{node.max_tasks} * request.shape.task_cpus()));
    offers.push_back({index, cpus, node.weight, std::ranges::binary_search(request.shape.required, node.host)});
  }
  return offers;
}

// Nothing while it may still come true.
std::optional<bool> dependency_holds(const Controller& ctld, const Dependency& dependency) {
  using Kind = Dependency::Kind;
  const auto found = ctld.records->jobs.find(dependency.job);
  if (found == ctld.records->jobs.end()) return true;
  const Job& other = found->second;
  if (dependency.kind == Kind::after) return other.state != JobState::pending ? std::optional(true) : std::nullopt;
  if (!other.is_finished() || other.is_completing()) return std::nullopt;
  return dependency.kind == Kind::after_any ||
         (other.state == JobState::completed) == (dependency.kind == Kind::after_ok);
}

// With CompleteWait, a job that has only just ended holds up all scheduling.
bool waits_for_cleanup(const Controller& ctld) {
  return ctld.config.complete_wait > 0s && std::ranges::any_of(ctld.completing_jobs, [&](JobId id) {
           return ctld.records->jobs.at(id).ended >= ctld.second() - ctld.config.complete_wait;
         });
}

}  // namespace

Error partition_limit_broken(const Controller& ctld, const JobRequest& request, const PartitionConfig& partition,
                             Duration time_limit) {
  const Demand demand = demand_of(request);
  if (demand.min_nodes > std::min<std::size_t>(partition.max_nodes, partition.nodes.size()) ||
      demand.max_nodes < partition.min_nodes) {
    return Error::invalid_node_count;
  }
  std::uint64_t cpus = 0;
  for (auto node = partition.nodes.begin(); node != partition.nodes.end() && cpus < demand.cpus; ++node) {
    cpus += ctld.config.nodes[*node].cpus;
  }
  if (cpus < demand.cpus) return Error::too_many_cpus;
  return time_limit > partition.max_time ? Error::invalid_time_limit : Error::none;
}

Error obstacle_to(Controller& ctld, Job& job) {
  const auto because = [&](std::string_view reason, Error error) {
    job.reason = reason;
    return error;
  };
  if (job.held || job.is_completing()) return Error::job_held;
  if (job.eligible > ctld.second()) return because("BeginTime", Error::dependency);
  for (const Dependency& dependency : job.request->dependencies) {
    const auto holds = dependency_holds(ctld, dependency);
    if (holds != true) return because(holds ? "DependencyNeverSatisfied" : "Dependency", Error::dependency);
  }
  const PartitionConfig& partition = ctld.records->partitions[job.partition];
  if (partition.state == PartitionState::down) return because("PartitionDown", Error::partition_down);
  if (partition.state == PartitionState::inactive) return because("PartitionInactive", Error::partition_down);
  const Error broken = partition_limit_broken(ctld, *job.request, partition, job.time_limit);
  if (broken == Error::none) return Error::none;
  return because(broken == Error::invalid_time_limit   ? "PartitionTimeLimit"
                 : broken == Error::invalid_node_count ? "PartitionNodeLimit"
                                                       : "PartitionConfig",
                 Error::partition_config_unavailable);
}

std::optional<std::vector<Offer>> find_nodes(const Controller& ctld, const Job& job, Horizon horizon,
                                             const NodeFilter& allowed) {
  const PartitionConfig& partition = ctld.records->partitions[job.partition];
  Demand demand = demand_of(*job.request);
  demand.best_fit = ctld.config.consumable;
  demand.min_nodes = std::max(demand.min_nodes, partition.min_nodes);
  demand.max_nodes = std::min(demand.max_nodes, partition.max_nodes);
  demand.wanted_nodes = std::max(demand.min_nodes, std::min(demand.wanted_nodes, demand.max_nodes));
  auto chosen = select_nodes(demand, gather_offers(ctld, job, horizon, allowed, 1));
  if (chosen || horizon != Horizon::now || !shares_nodes(*job.request, partition)) return chosen;
  return select_nodes(demand, gather_offers(ctld, job, horizon, allowed, partition.max_share));
}

Error try_to_start(Controller& ctld, Job& job, const NodeFilter& allowed) {
  if (const auto nodes = find_nodes(ctld, job, Horizon::now, allowed)) {
    start_job(ctld, job, *nodes);
    return Error::none;
  }
  const bool could_run = find_nodes(ctld, job, Horizon::when_idle).has_value();
  job.reason = could_run ? "Resources" : "ReqNodeNotAvail";
  return could_run ? Error::nodes_busy : Error::node_not_available;
}

void schedule(Controller& ctld, bool whole_queue) {
  ctld.last_schedule = ctld.second();
  if (ctld.queue.empty() || waits_for_cleanup(ctld)) return;
  std::vector<bool> blocked_partition(ctld.records->partitions.size());
  std::size_t open_partitions = blocked_partition.size();
  std::vector<bool> kept_for_earlier_job(ctld.config.nodes.size());
  std::uint32_t depth = 0;

  for (auto next = ctld.queue.begin(); next != ctld.queue.end() && open_partitions > 0;) {
    Job& job = ctld.records->jobs.at((next++)->second);
    if (obstacle_to(ctld, job) != Error::none) continue;
    if (!whole_queue && depth++ > ctld.config.default_queue_depth) return;
    if (blocked_partition[job.partition]) continue;
    if (try_to_start(ctld, job, [&](NodeIndex node) { return !kept_for_earlier_job[node]; }) != Error::nodes_busy) {
      continue;
    }
    if (!job.request->shape.required.empty() &&
        job.request->shape.required.size() >= demand_of(*job.request).min_nodes) {
      for (const HostId host : job.request->shape.required) kept_for_earlier_job[ctld.config.node_on(host)] = true;
      continue;
    }
    blocked_partition[job.partition] = true;
    --open_partitions;
    for (const NodeIndex node : ctld.records->partitions[job.partition].nodes) kept_for_earlier_job[node] = true;
  }
}

void queue_schedule(Controller& ctld) {
  if (ctld.queue.empty() || std::exchange(ctld.schedule_queued, true)) return;
  ctld.at(ctld.next_tick(1s, ctld.last_schedule + ctld.config.batch_sched_delay), "queued schedule", [&ctld] {
    ctld.schedule_queued = false;
    schedule(ctld);
  });
}

void await_eligibility(Controller& ctld, const Job& job) {
  if (job.held || job.eligible <= ctld.os.now()) return;
  ctld.at(job.eligible - 1ns, "begin time", [&ctld] { ctld.backfill_is_stale = true; });
}

}  // namespace launchsim::slurm
