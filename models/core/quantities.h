// Durations, sizes and bandwidths as people write them. The readers throw InputError.
#pragma once

#include <string>
#include <string_view>

#include "models/core/units.h"

namespace launchsim {

inline constexpr Duration longest_duration = 3650 * 24h;

Duration parse_duration(std::string_view text);  // "500ms", "5min", or a number of seconds
Bytes parse_size(std::string_view text);         // "4KiB", "1MB", or a number of bytes
double parse_bandwidth(std::string_view text);   // "100Gbps", "1GB/s"; in bytes a second

std::string format_duration(Duration duration);  // to four significant digits, or whole seconds: "1.25ms", "86400s"
std::string format_size(Bytes size);             // exact: "256GiB"

}  // namespace launchsim
