// Lengths of time as Slurm writes them.
#pragma once

#include <string_view>

#include "models/core/units.h"

namespace launchsim {

// "M", "M:S", "H:M:S", "D-H", "D-H:M" or "D-H:M:S"; `never` for INFINITE, UNLIMITED or -1. Throws InputError.
Duration parse_slurm_time(std::string_view text);

}  // namespace launchsim
