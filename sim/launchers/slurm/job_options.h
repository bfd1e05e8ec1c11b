// The options that srun and sbatch share.
#pragma once

#include "models/slurm/protocol/job_request.h"
#include "sim/launchers/slurm/option_reader.h"

namespace launchsim::slurm {

void add_job_options(OptionReader& reader, JobRequest& job, const Hosts& hosts);

// What is wrong only in combination. Throws InputError.
void check_shape(const Shape& shape, const Config& config);

// Variables such as SLURM_NTASKS as the options that they stand for. `table` pairs the two names.
std::vector<std::string> options_from(const Environment& environment,
                                      std::span<const std::pair<std::string_view, std::string_view>> table);

// Rounded up to whole minutes; zero is no limit.
Duration parse_time_limit(std::string_view text);

}  // namespace launchsim::slurm
