// The statistics of a run's jobs.
#pragma once

#include "sim/formats/value.h"
#include "sim/launchers/slurm/workload/job_ledger.h"

namespace launchsim::slurm {

// Adds /workload, and /jobs/ID/time_s for the jobs of the scenario's commands.
void report_stream(const StreamFigures& figures, const Records& records, Time end, Json& result);

}  // namespace launchsim::slurm
