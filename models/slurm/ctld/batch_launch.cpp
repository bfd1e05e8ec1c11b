#include "models/slurm/ctld/batch_launch.h"

#include <fmt/core.h>

#include "models/slurm/ctld/agent.h"
#include "models/slurm/ctld/steps.h"
#include "models/slurm/placement/task_layout.h"

namespace launchsim::slurm {
namespace {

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

}  // namespace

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

}  // namespace launchsim::slurm
