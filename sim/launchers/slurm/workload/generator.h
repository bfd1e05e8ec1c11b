// Jobs drawn from distributions.
#pragma once

#include <vector>

#include "sim/formats/distribution.h"
#include "sim/formats/job_trace.h"

namespace launchsim::slurm {

class JobGenerator {
 public:
  Form form();
  std::size_t jobs() const { return jobs_; }

  // In the order of submission, and none larger than the cluster.
  std::vector<TraceJob> generate(std::uint64_t seed, std::size_t cluster_nodes) const;

 private:
  std::size_t jobs_ = 0;
  RandomVariable nodes_{"1", RandomVariable::Of::count};
  RandomVariable run_time_;
  RandomVariable interval_;
  double load_ = 0.8;
  double limit_factor_ = 2;
};

}  // namespace launchsim::slurm
