// The answers to squeue, sinfo and scontrol show.
#pragma once

#include "models/slurm/ctld/controller.h"

namespace launchsim::slurm {

// A Listing, or a ReturnCode if the subject is unknown.
msg::Body list_records(Controller& ctld, const msg::List& list);

}  // namespace launchsim::slurm
