// SimGrid platform XML. SimGrid aborts on a bad file, so a child process tries it first.
#pragma once

#include <filesystem>
#include <vector>

#include "models/core/context.h"

namespace launchsim {

// Its hosts, by name, with their cores as CPUs. Throws InputError with SimGrid's own complaint.
std::vector<Hardware> probe_platform_file(const std::filesystem::path& path);

}  // namespace launchsim
