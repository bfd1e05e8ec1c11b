#include "sim/launchers/slurm/workload/generator.h"

#include <algorithm>
#include <cmath>

#include "sim/world/random.h"

namespace launchsim::slurm {

Form JobGenerator::form() {
  constexpr auto seconds = RandomVariable::Of::seconds;
  const Form members = form::object({
      {"jobs", "How many.", form::integer(jobs_, 0, max_trace_jobs), Need::required},
      {"nodes", "Of each job, as a distribution; by default, 1.",
       form::distribution(nodes_, RandomVariable::Of::count)},
      {"run_time", "Of each job, as a distribution.", form::distribution(run_time_, seconds), Need::required},
      {"interval", "Between submissions, as a distribution.", form::distribution(interval_, seconds)},
      {"load", "Without `interval`, jobs arrive at random to ask for this share of the nodes' time.",
       form::number(load_, 0.001, 1000)},
      {"time_limit_factor", "A job's time limit over its run time; a minute is added.",
       form::number(limit_factor_, 0, 1000)},
  });
  return form::then(members, [](const Value& value) {
    if (value.find("interval") != nullptr && value.find("load") != nullptr)
      throw InputError("give either interval or load");
  });
}

std::vector<TraceJob> JobGenerator::generate(std::uint64_t seed, std::size_t cluster_nodes) const {
  RandomStream sizes(seed, "workload nodes");
  RandomStream lengths(seed, "workload run times");
  RandomStream gaps(seed, "workload intervals");
  const double capacity = std::max(static_cast<double>(cluster_nodes), 1.0);
  std::vector<TraceJob> jobs(jobs_);
  double node_seconds = 0;
  for (TraceJob& job : jobs) {
    job.nodes = static_cast<std::uint32_t>(std::clamp(std::round(nodes_.quantile(sizes.next())), 1.0, capacity));
    job.run = run_time_.duration(lengths.next());
    job.limit = from_seconds(std::min(to_seconds(job.run) * limit_factor_ + 60, max_trace_seconds));
    node_seconds += job.nodes * to_seconds(job.run);
  }
  const double mean_gap = node_seconds / (load_ * capacity * static_cast<double>(jobs_));
  double clock = 0;
  for (TraceJob& job : jobs) {
    if (clock > max_trace_seconds) throw InputError("the generated workload would last more than 1e9 seconds");
    job.submitted = from_seconds(clock);
    clock += interval_.given() ? interval_.quantile(gaps.next()) : -mean_gap * std::log(gaps.next());
  }
  return jobs;
}

}  // namespace launchsim::slurm
