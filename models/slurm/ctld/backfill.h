// Backfill: a later job may start now if that delays no earlier one (sched/backfill).
#pragma once

#include "models/slurm/ctld/controller.h"

namespace launchsim::slurm {

void backfill(Controller& ctld);

// When the job could start if it waited only for those that are running.
std::optional<Time> expected_start(const Controller& ctld, const Job& job);

}  // namespace launchsim::slurm
