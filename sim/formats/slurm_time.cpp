#include "sim/formats/slurm_time.h"

#include <array>

#include <fmt/core.h>

#include "models/core/errors.h"
#include "models/core/text.h"

namespace launchsim {

Duration parse_slurm_time(std::string_view text) {
  if (text == "-1" || equal_ignoring_case(text, "INFINITE") || equal_ignoring_case(text, "UNLIMITED")) return never;
  const auto refuse = [&] {
    return InputError(fmt::format("'{:.40}' is not a time such as 30, 2:00:00, 1-12 or UNLIMITED", text));
  };
  const auto seconds_of = [&](std::string_view digits, std::int64_t unit) {
    const auto count = parse_integer<std::uint32_t>(digits);
    if (!count) throw refuse();
    return *count * unit;
  };
  constexpr std::array<std::int64_t, 3> units{3600, 60, 1};
  const std::size_t dash = text.find('-');
  const bool has_days = dash != std::string_view::npos;
  const auto clock = split(has_days ? text.substr(dash + 1) : text, ':');
  if (clock.size() > units.size()) throw refuse();
  std::int64_t seconds = has_days ? seconds_of(text.substr(0, dash), 86400) : 0;
  std::size_t unit = has_days || clock.size() == units.size() ? 0 : 1;
  for (const std::string_view digits : clock) seconds += seconds_of(digits, units.at(unit++));
  return static_cast<double>(seconds) < to_seconds(never) ? std::chrono::seconds(seconds) : never;
}

}  // namespace launchsim
