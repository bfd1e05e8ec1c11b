#include "models/slurm/ctld/job_start.h"

#include <fmt/core.h>

#include "models/slurm/ctld/agent.h"
#include "models/slurm/ctld/job_end.h"
#include "models/slurm/ctld/steps.h"
#include "models/slurm/ctld/usage.h"
#include "models/slurm/placement/task_layout.h"

namespace launchsim::slurm {
namespace {

constexpr Duration limit_check_period = 30s;  // PERIODIC_TIMEOUT

// "4(x2),1"
std::string repeated_counts(std::span<const std::uint32_t> counts) {
  std::string text;
  for (std::size_t first = 0, next = 0; first < counts.size(); first = next) {
    while (next < counts.size() && counts[next] == counts[first]) ++next;
    text += fmt::format("{}{}", first > 0 ? "," : "", counts[first]);
    if (next - first > 1) text += fmt::format("(x{})", next - first);
  }
  return text;
}

std::vector<std::uint32_t> tasks_per_node(const Shape& shape, const Allocation& allocation) {
  std::vector<std::uint32_t> counts;
  counts.reserve(allocation.cpus.size());
  for (const std::uint32_t cpus : allocation.cpus) {
    counts.push_back(shape.tasks_per_node > 0 ? shape.tasks_per_node : std::max(cpus / shape.task_cpus(), 1U));
  }
  if (shape.tasks == 0) return counts;
  const Layout layout = lay_out_tasks(allocation.hosts, counts, shape.tasks, shape.distribution);
  for (std::uint32_t node = 0; node < counts.size(); ++node) {
    counts[node] = static_cast<std::uint32_t>(layout.ranks_on(node).size());
  }
  return counts;
}

Environment script_environment(const Controller& ctld, const Job& job, const std::string& output) {
  const Shape& shape = job.request->shape;
  const Allocation& allocation = *job.holding.allocation;
  Environment environment = job.request->environment;
  const auto set_count = [&](const char* name, std::size_t count) {
    if (count > 0) environment[name] = std::to_string(count);
  };
  set_count("SLURM_JOB_ID", job.id);
  set_count("SLURM_JOB_NUM_NODES", allocation.hosts.size());
  set_count("SLURM_NTASKS", shape.tasks > 0 ? shape.tasks : shape.tasks_per_node * allocation.hosts.size());
  set_count("SLURM_NTASKS_PER_NODE", shape.tasks_per_node);
  set_count("SLURM_OVERCOMMIT", shape.overcommit ? 1 : 0);
  set_count("SLURM_RESTART_COUNT", job.restarts);
  environment["SLURM_JOB_NODELIST"] = ctld.site.hostlist(allocation.hosts);
  environment["SLURM_JOB_CPUS_PER_NODE"] = repeated_counts(allocation.cpus);
  environment["SLURM_TASKS_PER_NODE"] = repeated_counts(tasks_per_node(shape, allocation));
  environment[std::string(output_file_variable)] = output;
  return environment;
}

void launch_script(Controller& ctld, Job& job) {
  const StepId id{job.id, StepId::batch};
  const std::vector hosts{job.holding.batch_host};
  std::string output = output_file_name(job.request->output, id, job.request->name);
  auto tasks = std::make_shared<const TaskGroup>(
      TaskGroup{.layout = std::make_shared<const Layout>(hosts, std::vector<std::uint32_t>{0}),
                .attempt = job.restarts,
                .environment = script_environment(ctld, job, output)});
  open_batch_step(ctld, job);
  auto plan = std::make_shared<const LaunchPlan>(LaunchPlan{id, ctld.second(), job.command, job.request->script,
                                                            std::move(tasks), HostPositions(hosts), nullptr,
                                                            std::nullopt, std::move(output)});
  send_to_nodes(ctld, hosts, msg::Launch{msg::batch_launch, std::move(plan)});
}

void push_allocation(Controller& ctld, const Job& job, Address client) {
  ctld.caller.notify(client, pack(allocation_of(job)), [&ctld, id = job.id](const Answer& answer) {
    if (answer.unconnected && ctld.in_charge()) complete_job(ctld, id, WaitStatus::exited(1));
  });
}

Duration inactivity_allowed(const Config& config) {
  return whole_seconds(config.inactive_limit * 4 / 3) + config.message_timeout + 1s;
}

void ping_sruns(Controller& ctld, Duration period) {
  for (const JobId id : ctld.active_jobs) {
    const Job& job = ctld.records->jobs.at(id);
    if (!job.client || job.last_active > ctld.second() - period) continue;
    ctld.caller.call(*job.client, pack(msg::PingSrun{}), ctld.config.message_timeout,
                     [&ctld, id](const Answer& answer) {
                       if (answer.reply) ctld.records->jobs.at(id).last_active = ctld.second();
                     });
  }
}

void end_inactive_jobs(Controller& ctld) {
  for (const JobId id : std::set(ctld.active_jobs)) {
    Job& job = ctld.records->jobs.at(id);
    if (!job.client || job.state != JobState::running) continue;
    if (job.last_active > ctld.second() - inactivity_allowed(ctld.config)) continue;
    ctld.os.attribute_to(job.client->host);
    end_attempt(ctld, job, JobCause::time_out, "InactiveLimit");
  }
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

void watch_time_limit(Controller& ctld, const Job& job) {
  if (const auto timer = ctld.limit_timers.extract(job.id)) ctld.os.cancel(timer.mapped());
  const Time due = job.deadline() + ctld.config.over_time_limit;
  if (job.state != JobState::running || due >= never) return;
  ctld.limit_timers[job.id] = ctld.at(ctld.next_tick(limit_check_period, due), "time limit", [&ctld, id = job.id] {
    end_attempt(ctld, ctld.records->jobs.at(id), JobCause::time_out, "TimeLimit");
  });
}

void watch_inactive_jobs(Controller& ctld) {
  if (ctld.config.inactive_limit == 0s) return;
  const Duration period = std::max<Duration>(whole_seconds(ctld.config.inactive_limit / 3), 1s);
  ctld.every(period, "srun ping", [&ctld, period] { ping_sruns(ctld, period); });
  ctld.every(limit_check_period, "inactivity check", [&ctld] { end_inactive_jobs(ctld); });
}

Duration longest_inactivity(const Config& config) { return inactivity_allowed(config) + limit_check_period; }

}  // namespace launchsim::slurm
