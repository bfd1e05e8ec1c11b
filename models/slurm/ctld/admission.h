// Taking in a new job: refusing it, queueing it or starting it at once (job_allocate).
#pragma once

#include "models/slurm/ctld/controller.h"

namespace launchsim::slurm {

msg::Body admit_job(Controller& ctld, const msg::Submit& submit);

// The default partition if `name` is empty.
std::optional<std::size_t> find_partition(const Controller& ctld, std::string_view name);

}  // namespace launchsim::slurm
