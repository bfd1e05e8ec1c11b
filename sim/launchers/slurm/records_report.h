// /jobs and /nodes of the result, from the records of the controller that was last in charge.
#pragma once

#include "models/slurm/ctld/records.h"
#include "models/slurm/installation.h"
#include "sim/formats/value.h"

namespace launchsim::slurm {

void report_records(const Installation& site, const StateDirectory& directory, Json& result);

}  // namespace launchsim::slurm
