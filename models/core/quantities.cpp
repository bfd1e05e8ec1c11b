#include "models/core/quantities.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <span>

#include <fmt/core.h>

#include "models/core/errors.h"
#include "models/core/text.h"

namespace launchsim {
namespace {

struct QuantityUnit {
  std::string_view name;
  double factor;
};

constexpr auto duration_units = std::to_array<QuantityUnit>(
    {{"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}, {"min", 60e9}, {"h", 3600e9}, {"d", 86400e9}, {"", 1e9}});
constexpr auto size_units = std::to_array<QuantityUnit>({{"B", 1},
                                                         {"KiB", 0x1p10},
                                                         {"MiB", 0x1p20},
                                                         {"GiB", 0x1p30},
                                                         {"TiB", 0x1p40},
                                                         {"kB", 1e3},
                                                         {"KB", 1e3},
                                                         {"MB", 1e6},
                                                         {"GB", 1e9},
                                                         {"TB", 1e12},
                                                         {"", 1}});
// A bare number is refused, since it could be bits or bytes.
constexpr auto bandwidth_units = std::to_array<QuantityUnit>({{"bps", 0.125},
                                                              {"kbps", 125},
                                                              {"Kbps", 125},
                                                              {"Mbps", 125e3},
                                                              {"Gbps", 125e6},
                                                              {"Tbps", 125e9},
                                                              {"B/s", 1},
                                                              {"kB/s", 1e3},
                                                              {"MB/s", 1e6},
                                                              {"GB/s", 1e9}});

double parse_quantity(std::string_view text, std::string_view what, std::span<const QuantityUnit> units) {
  text = trimmed(text);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const std::string_view name = trimmed(text.substr(end - text.data()));
  const auto unit = std::find_if(units.begin(), units.end(), [&](const QuantityUnit& u) { return u.name == name; });
  if (error == std::errc{} && unit != units.end() && std::isfinite(number) && number >= 0) return number * unit->factor;
  std::string names;
  for (const QuantityUnit& known : units) {
    if (!known.name.empty()) names += fmt::format("{}{}", names.empty() ? "" : ", ", known.name);
  }
  throw InputError(fmt::format("'{:.80}' is not a {}: write a number, not negative, and one of {}", text, what, names));
}

}  // namespace

Duration parse_duration(std::string_view text) {
  const double nanoseconds = parse_quantity(text, "duration", duration_units);
  if (nanoseconds > static_cast<double>(longest_duration.count())) {
    throw InputError(fmt::format("'{:.80}' is longer than the limit of {}d", text, longest_duration / 24h));
  }
  return Duration{std::llround(nanoseconds)};
}

Bytes parse_size(std::string_view text) {
  const double bytes = parse_quantity(text, "size", size_units);
  if (bytes > 0x1p50) throw InputError(fmt::format("'{:.80}' is larger than the limit of 1024TiB", text));
  return std::llround(bytes);
}

double parse_bandwidth(std::string_view text) {
  const double rate = parse_quantity(text, "bandwidth", bandwidth_units);
  if (rate < 125 || rate > 125e12) throw InputError(fmt::format("'{:.80}' is not between 1kbps and 1000Tbps", text));
  return rate;
}

std::string format_duration(Duration duration) {
  const double seconds = to_seconds(duration);
  if (duration >= 1000s || duration == 0s) return fmt::format("{:.0f}s", seconds);
  if (duration >= 1s) return fmt::format("{:.4g}s", seconds);
  return duration >= 1ms ? fmt::format("{:.4g}ms", seconds * 1e3) : fmt::format("{:.4g}us", seconds * 1e6);
}

std::string format_size(Bytes size) {
  constexpr std::size_t largest_binary_unit = 4;
  std::size_t unit = 0;
  for (; size != 0 && size % 1024 == 0 && unit < largest_binary_unit; size /= 1024) ++unit;
  return fmt::format("{}{}", size, size_units.at(unit).name);
}

}  // namespace launchsim
