// Sends that are tried again after sleeps which double.
#pragma once

#include "models/slurm/mpi/plugin.h"

namespace launchsim::slurm {

struct Backoff {
  int tries;
  Duration first_sleep;
};

using Outcome = std::function<void(bool succeeded)>;

void retry(Context& os, Backoff backoff, const std::function<void(Outcome)>& attempt, Outcome done);

// Each further try goes only to the hosts that the last one missed.
void forward_with_retries(MpiHost& host, Backoff backoff, std::vector<HostId> to, const Message& data, Outcome done);

}  // namespace launchsim::slurm
