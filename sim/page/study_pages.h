// The report pages of many runs.
#pragma once

#include <string>
#include <string_view>

#include "sim/formats/value.h"

namespace launchsim::page {

// `summary` is what `launchsim sweep --summary` writes.
std::string sweep_page(std::string_view summary, std::size_t runs, bool passed);
// `result` is what `launchsim fuzz --json` prints.
std::string campaign_page(const Json& result);

}  // namespace launchsim::page
