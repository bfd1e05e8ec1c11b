// Slurm's mpi/pmi2 plugin, which serves both PMI-1 and PMI-2.
#pragma once

#include "models/pmi/job.h"
#include "models/slurm/mpi/plugins.h"
#include "models/slurm/mpi/retry.h"

namespace launchsim::slurm::pmi2 {

inline constexpr Backoff tree_backoff{5, 1s};

// What srun passes to every slurmstepd.
struct Step {
  std::shared_ptr<pmi::Job> job;
  Address srun;
  ProcessId srun_process;
  std::uint32_t tree_width;
  std::uint32_t ring_width;
  Duration entry_cost;

  const Layout& layout() const { return *job->layout; }
};

std::unique_ptr<SrunMpi> make_srun_half(MpiHost& host, const MpiChoice& choice);
std::unique_ptr<StepdMpi> make_stepd_half(MpiHost& host, std::shared_ptr<const Step> step, std::uint32_t node);

}  // namespace launchsim::slurm::pmi2
