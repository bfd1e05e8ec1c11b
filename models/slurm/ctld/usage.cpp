#include "models/slurm/ctld/usage.h"

namespace launchsim::slurm {
namespace {

Bytes memory_held(const Controller& ctld, const Job& job, std::size_t place) {
  return memory_needed(ctld, job, job.holding.partition, ctld.config.nodes[node_at(ctld, job, place)],
                       job.holding.allocation->cpus[place]);
}

void change_cpus(Controller& ctld, const Job& job, std::size_t place, int sign) {
  const NodeIndex node = node_at(ctld, job, place);
  const NodeConfig& config = ctld.config.nodes[node];
  const int cpus = sign * static_cast<int>(job.holding.allocation->cpus[place]);
  NodeUsage& usage = ctld.records->usage[node];
  usage.running += sign;
  usage.unshared += job.holding.shared ? 0 : sign;
  usage.cpus += cpus;
  ctld.os.record(fact::CpusHeld{config.host, job.id, cpus, config.cpus, job.holding.shared || job.holding.resumed});
  ctld.advance(node, usage.running > 0 ? NodeCause::allocate : NodeCause::release);
}

}  // namespace

Bytes memory_needed(const Controller& ctld, const Job& job, std::size_t in_partition, const NodeConfig& node,
                    std::uint32_t cpus) {
  if (!ctld.config.consumable_memory) return 0;
  const JobRequest& request = *job.request;
  const PartitionConfig& partition = ctld.records->partitions[in_partition];
  if (request.memory_per_node) return *request.memory_per_node > 0 ? *request.memory_per_node : node.memory;
  if (request.memory_per_cpu > 0) return request.memory_per_cpu * cpus;
  if (partition.default_memory_per_cpu > 0) return partition.default_memory_per_cpu * cpus;
  return partition.default_memory_per_node > 0 ? partition.default_memory_per_node : node.memory;
}

NodeIndex node_at(const Controller& ctld, const Job& job, std::size_t place) {
  return ctld.config.node_on(job.holding.allocation->hosts[place]);
}

void enter_node(Controller& ctld, const Job& job, std::size_t place) {
  NodeUsage& usage = ctld.records->usage[node_at(ctld, job, place)];
  usage.jobs.push_back(job.id);
  usage.memory += memory_held(ctld, job, place);
}

void leave_node(Controller& ctld, const Job& job, std::size_t place) {
  NodeUsage& usage = ctld.records->usage[node_at(ctld, job, place)];
  std::erase(usage.jobs, job.id);
  usage.memory -= memory_held(ctld, job, place);
}

void hold_cpus(Controller& ctld, const Job& job, std::size_t place) { change_cpus(ctld, job, place, 1); }
void release_cpus(Controller& ctld, const Job& job, std::size_t place) { change_cpus(ctld, job, place, -1); }

}  // namespace launchsim::slurm
