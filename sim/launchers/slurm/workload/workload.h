// A scenario's `workload`: a stream of batch jobs, each submitted by its own sbatch, and /workload in the result.
#pragma once

#include <map>

#include "models/slurm/commands/sbatch.h"
#include "sim/launchers/launcher.h"
#include "sim/launchers/slurm/workload/generator.h"
#include "sim/launchers/slurm/workload/job_ledger.h"

namespace launchsim::slurm {

// Does nothing unless the scenario has its section.
class Workload final : private Observer {
 public:
  Workload(const Installation& site, const StateDirectory& directory)
      : site_(site), directory_(directory), ledger_(site, directory) {}

  Field section();
  void configure(Catalog& catalog);
  std::size_t planned_jobs() const { return file_.text.empty() ? generator_.jobs() : trace_.jobs.size(); }
  void install(World& world, Catalog& catalog);
  void report(Json& result);

 private:
  void observe(const Event& event) override;
  bool needs_reads() const override { return false; }
  void submit_from(std::size_t position);
  SbatchOptions options_for(const TraceJob& job) const;

  const Installation& site_;
  const StateDirectory& directory_;
  bool given_ = false;
  PlacedText file_;
  PlacedText line_{"sbatch --wrap 'srun work $RUN_TIME'"};
  JobGenerator generator_;
  JobTrace trace_;
  SbatchOptions pattern_;
  JobLedger ledger_;

  World* world_ = nullptr;
  Catalog* catalog_ = nullptr;
  HostId login_{};
  std::size_t submitted_ = 0;
  std::map<ProcessId, std::string> submitters_;  // with the reason that each has given for its exit code
  std::map<std::string, std::size_t> rejections_;
};

}  // namespace launchsim::slurm
