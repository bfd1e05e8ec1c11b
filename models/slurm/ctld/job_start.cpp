#include "models/slurm/ctld/job_start.h"

#include "models/slurm/ctld/batch_launch.h"
#include "models/slurm/ctld/job_end.h"
#include "models/slurm/ctld/time_limits.h"
#include "models/slurm/ctld/usage.h"

namespace launchsim::slurm {
namespace {

void push_allocation(Controller& ctld, const Job& job, Address client) {
  ctld.caller.notify(client, pack(allocation_of(job)), [&ctld, id = job.id](const Answer& answer) {
    if (answer.unconnected && ctld.in_charge()) complete_job(ctld, id, WaitStatus::exited(1));
  });
}

}  // namespace

bool takes_whole_nodes(const Config& config, const JobRequest& request, const PartitionConfig& partition) {
  return !config.consumable || request.exclusive || partition.oversubscribe == OverSubscribe::exclusive;
}

bool shares_nodes(const JobRequest& request, const PartitionConfig& partition) {
  return partition.oversubscribe == OverSubscribe::force ||
         (partition.oversubscribe == OverSubscribe::yes && request.oversubscribe && !request.exclusive);
}

void start_job(Controller& ctld, Job& job, const std::vector<Offer>& nodes) {
  const PartitionConfig& partition = ctld.records->partitions[job.partition];
  const bool whole = takes_whole_nodes(ctld.config, *job.request, partition);
  auto allocation = std::make_shared<Allocation>();
  for (const Offer& offer : nodes) {
    const NodeConfig& node = ctld.config.nodes[offer.node];
    allocation->hosts.push_back(node.host);
    allocation->cpus.push_back(whole ? node.cpus : offer.cpus);
  }
  job.holding = {.allocation = allocation,
                 .positions = std::make_shared<const HostPositions>(allocation->hosts),
                 .batch_host = allocation->hosts.front(),
                 .partition = job.partition,
                 .shared = shares_nodes(*job.request, partition),
                 .step_cpus = std::vector<std::uint32_t>(nodes.size())};
  job.reason = "None";
  job.started = ctld.os.now();
  job.ended.reset();
  job.time_suspended = 0s;
  job.last_active = ctld.second();
  ctld.os.busy(std::ssize(nodes) * ctld.site.costs.controller_node);
  ctld.advance(job, JobCause::start);
  for (std::size_t place = 0; place < nodes.size(); ++place) {
    enter_node(ctld, job, place);
    hold_cpus(ctld, job, place);
  }
  watch_time_limit(ctld, job);
  if (job.is_batch()) launch_script(ctld, job);
  if (job.client) push_allocation(ctld, job, *job.client);
}

msg::Allocated allocation_of(const Job& job) {
  return {.job = job.id, .allocation = job.is_active() ? job.holding.allocation : nullptr, .attempt = job.restarts};
}

}  // namespace launchsim::slurm
