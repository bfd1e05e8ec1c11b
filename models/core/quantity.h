// Quantities as people write them. Each reader throws InputError, naming the units that it takes.
#pragma once

#include <string>
#include <string_view>

#include "models/core/units.h"

namespace launchsim {

// "500ms", "1.5 s", "5min", "1h", "30d", or a bare number of seconds.
Duration parse_duration(std::string_view text);
// "64B", "4KiB", "2MB", or a bare number of bytes.
Bytes parse_size(std::string_view text);
// "100Gbps", "1.25GBps" or "10GB/s", or a bare number. Gives bytes a second.
double parse_bandwidth(std::string_view text);

// To four significant digits, or in whole seconds: "1.25ms", "86400s".
std::string format_duration(Duration duration);
// Exactly: "256GiB".
std::string format_size(Bytes size);

}  // namespace launchsim
