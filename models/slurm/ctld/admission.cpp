#include "models/slurm/ctld/admission.h"

#include <algorithm>

#include <fmt/core.h>

#include "models/slurm/ctld/backfill.h"
#include "models/slurm/ctld/job_end.h"
#include "models/slurm/ctld/job_start.h"
#include "models/slurm/ctld/scheduler.h"

namespace launchsim::slurm {
namespace {

using Purpose = msg::Submit::Purpose;

// Refusals that come before the job has an id.
Error screen(const Controller& ctld, const Job& job) {
  const JobRequest& request = *job.request;
  const PartitionConfig& partition = ctld.records->partitions[job.partition];
  if (partition.state == PartitionState::drain || partition.state == PartitionState::inactive) {
    return Error::partition_not_available;
  }
  for (const HostId host : request.shape.required) {
    if (ctld.config.node_on(host) == no_node) return Error::invalid_node;
  }
  for (const Dependency& dependency : request.dependencies) {
    if (!ctld.records->jobs.contains(dependency.job)) return Error::dependency;
  }
  return ctld.config.enforce_part_limits ? partition_limit_broken(ctld, request, partition, job.time_limit)
                                         : Error::none;
}

bool overlap(const PartitionConfig& a, const PartitionConfig& b) {
  return &a == &b ||
         std::ranges::any_of(a.nodes, [&](NodeIndex node) { return std::ranges::binary_search(b.nodes, node); });
}

bool is_first_in_line(Controller& ctld, const Job& job) {
  const auto& partitions = ctld.records->partitions;
  return std::none_of(ctld.queue.begin(), ctld.queue.lower_bound(ctld.queue_key(job)), [&](const auto& key) {
    Job& earlier = ctld.records->jobs.at(key.second);
    return obstacle_to(ctld, earlier) == Error::none && earlier.reason != "ReqNodeNotAvail" &&
           overlap(partitions[earlier.partition], partitions[job.partition]);
  });
}

msg::Body test_job(const Controller& ctld, const Job& job, Error obstacle) {
  const auto start = obstacle == Error::none ? expected_start(ctld, job) : std::nullopt;
  if (!start) return msg::ReturnCode{obstacle == Error::none ? Error::node_not_available : obstacle};
  return msg::Listing{msg::will_run_reply, {fmt::format("job {} could start at {} s", job.id, *start / 1s)}, 1};
}

msg::Body refuse(Controller& ctld, Job& job, Error error) {
  job.status = WaitStatus{1};
  end_attempt(ctld, job, JobCause::fail, "BadConstraints");
  return msg::ReturnCode{error};
}

}  // namespace

std::optional<std::size_t> find_partition(const Controller& ctld, std::string_view name) {
  const auto& partitions = ctld.records->partitions;
  const auto found = std::ranges::find_if(partitions, [&](const PartitionConfig& partition) {
    return name.empty() ? partition.is_default : partition.name == name;
  });
  if (found == partitions.end()) return std::nullopt;
  return found - partitions.begin();
}

msg::Body admit_job(Controller& ctld, const msg::Submit& submit) {
  const JobRequest& request = *submit.request;
  if (ctld.known_jobs >= ctld.config.max_job_count) return msg::ReturnCode{Error::try_again};
  const auto partition = find_partition(ctld, request.partition);
  if (!partition)
    return msg::ReturnCode{request.partition.empty() ? Error::no_default_partition : Error::invalid_partition};

  const PartitionConfig& limits = ctld.records->partitions[*partition];
  Job draft{.request = submit.request, .command = submit.command, .partition = *partition};
  draft.held = request.hold;
  draft.reason = request.hold ? "JobHeldUser" : "Priority";
  draft.may_requeue = draft.is_batch() && request.requeue.value_or(ctld.config.job_requeue);
  draft.time_limit = request.time_limit.value_or(limits.default_time.value_or(limits.max_time));
  draft.submitted = ctld.os.now();
  draft.eligible = ctld.second() + request.begin_after;
  if (const Error error = screen(ctld, draft); error != Error::none) return msg::ReturnCode{error};

  draft.id = ctld.records->next_job++;
  Error obstacle = obstacle_to(ctld, draft);
  const bool within_limits = partition_limit_broken(ctld, request, limits, draft.time_limit) == Error::none;
  const bool impossible = within_limits && !find_nodes(ctld, draft, Horizon::ever);
  if (impossible) obstacle = Error::node_config_unavailable;
  if (submit.purpose == Purpose::test) return test_job(ctld, draft, obstacle);

  Job& job = ctld.records->jobs.emplace(draft.id, std::move(draft)).first->second;
  ++ctld.known_jobs;
  ctld.advance(job, JobCause::submit);
  if (impossible) return refuse(ctld, job, obstacle);
  await_eligibility(ctld, job);
  if (submit.purpose == Purpose::batch) {
    queue_schedule(ctld);
    return msg::Submitted{job.id};
  }

  if (obstacle == Error::none)
    obstacle = is_first_in_line(ctld, job) ? try_to_start(ctld, job) : Error::not_top_priority;
  if (obstacle != Error::none && submit.purpose == Purpose::allocate_now) return refuse(ctld, job, obstacle);
  if (obstacle != Error::none) ctld.os.note(fmt::format("job {} is queued: {}", job.id, describe(obstacle)));
  // Only now, so that a job that starts at once gets its allocation in the reply and not by a second message.
  job.client = submit.client;
  return allocation_of(job);
}

}  // namespace launchsim::slurm
