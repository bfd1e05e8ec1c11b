// Sending a job to the controller, as srun and sbatch both do.
#pragma once

#include "models/slurm/rpc/controller_client.h"

namespace launchsim::slurm {

// While the controller's job table is full, tries again up to `retries` times, after 1, 2, 3... seconds.
void submit_job(Context& os, ControllerClient& controller, const msg::Submit& submit, int retries,
                const OnAnswer& done);

}  // namespace launchsim::slurm
