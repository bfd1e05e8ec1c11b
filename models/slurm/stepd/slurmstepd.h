// The slurmstepd process: one step's tasks on one node (slurmstepd/mgr.c, slurmstepd/req.c).
#pragma once

#include "models/core/lifecycle.h"
#include "models/slurm/installation.h"
#include "models/slurm/protocol/launch_plan.h"

namespace launchsim::slurm {

// A slurmstepd's socket in the spool directory, and what it would answer there.
struct StepSocket {
  StepId id;
  ProcessId process = ProcessId::none;
  std::uint32_t running_tasks = 0;
  bool suspended = false;
  bool awaits_children = true;
};

enum class StepdState : std::uint8_t { starting, running, ending, reporting };
enum class StepdCause : std::uint8_t { start_tasks, lose_tasks, report };
extern const Lifecycle<StepdState, StepdCause> stepd_lifecycle;

// It tells its parent once it is ready.
std::unique_ptr<Machine> make_slurmstepd(Context& os, const Installation& site, std::shared_ptr<const LaunchPlan> plan,
                                         std::shared_ptr<StepSocket> socket);

}  // namespace launchsim::slurm
