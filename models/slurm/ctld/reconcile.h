// Squares the steps that a registering node reports with the jobs that it should have (job_mgr.c).
#pragma once

#include "models/slurm/ctld/controller.h"

namespace launchsim::slurm {

void reconcile_jobs(Controller& ctld, NodeIndex node, const std::vector<StepId>& reported);

}  // namespace launchsim::slurm
