#include "models/core/quantity.h"

#include <algorithm>
#include <array>
#include <charconv>

#include <fmt/core.h>

#include "models/core/errors.h"
#include "models/core/text.h"

namespace launchsim {
namespace {

struct Unit {
  std::string_view name;
  double factor;
};

struct Dimension {
  std::string_view name;
  std::span<const Unit> units;
  double limit;
  std::string_view limit_text;
};

// Letter case is forgiven unless it decides the meaning, as between Gbps and GBps.
const Unit* find_unit(std::span<const Unit> units, std::string_view name) {
  const auto exact = std::find_if(units.begin(), units.end(), [&](const Unit& unit) { return unit.name == name; });
  if (exact != units.end()) return &*exact;
  const auto alike = [&](const Unit& unit) { return equal_ignoring_case(unit.name, name); };
  if (std::count_if(units.begin(), units.end(), alike) != 1) return nullptr;
  return &*std::find_if(units.begin(), units.end(), alike);
}

double parse_quantity(std::string_view text, const Dimension& dimension) {
  text = trimmed(text);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const std::string_view suffix = trimmed(text.substr(end - text.data()));
  const Unit* unit = find_unit(dimension.units, suffix);
  if (error != std::errc{} || !std::isfinite(number) || (!unit && !suffix.empty())) {
    std::string names;
    for (const Unit& known : dimension.units) names += fmt::format("{}{}", names.empty() ? "" : ", ", known.name);
    throw InputError(fmt::format("'{}' is not a {}: write a number and one of {}", text, dimension.name, names));
  }
  const double value = number * (unit ? unit->factor : 1);
  if (value < 0) throw InputError(fmt::format("a {} cannot be negative: '{}'", dimension.name, text));
  if (value > dimension.limit)
    throw InputError(fmt::format("a {} can be at most {}: '{}'", dimension.name, dimension.limit_text, text));
  return value;
}

}  // namespace

Duration parse_duration(std::string_view text) {
  static constexpr std::array<Unit, 7> units{
      {{"ns", 1e-9}, {"us", 1e-6}, {"ms", 1e-3}, {"s", 1}, {"min", 60}, {"h", 3600}, {"d", 86400}}};
  return from_seconds(parse_quantity(text, {"duration", units, 3650.0 * 86400, "3650d"}));
}

Bytes parse_size(std::string_view text) {
  static constexpr std::array<Unit, 9> units{{{"B", 1},
                                              {"KiB", 0x1p10},
                                              {"MiB", 0x1p20},
                                              {"GiB", 0x1p30},
                                              {"TiB", 0x1p40},
                                              {"kB", 1e3},
                                              {"MB", 1e6},
                                              {"GB", 1e9},
                                              {"TB", 1e12}}};
  return static_cast<Bytes>(std::llround(parse_quantity(text, {"size", units, 0x1p50, "1024TiB"})));
}

double parse_bandwidth(std::string_view text) {
  static constexpr std::array<Unit, 11> units{{{"bps", 1.0 / 8},
                                               {"kbps", 1e3 / 8},
                                               {"Mbps", 1e6 / 8},
                                               {"Gbps", 1e9 / 8},
                                               {"Tbps", 1e12 / 8},
                                               {"Bps", 1},
                                               {"kBps", 1e3},
                                               {"MBps", 1e6},
                                               {"GBps", 1e9},
                                               {"MB/s", 1e6},
                                               {"GB/s", 1e9}}};
  const double bandwidth = parse_quantity(text, {"bandwidth", units, 1e15, "8000Tbps"});
  if (bandwidth < 1) throw InputError(fmt::format("a bandwidth must be at least 8bps: '{}'", text));
  return bandwidth;
}

std::string format_duration(Duration duration) {
  const double seconds = to_seconds(duration);
  if (duration >= 1000s || duration == 0s) return fmt::format("{:.0f}s", seconds);
  if (duration >= 1s) return fmt::format("{:.4g}s", seconds);
  return duration >= 1ms ? fmt::format("{:.4g}ms", seconds * 1e3) : fmt::format("{:.4g}us", seconds * 1e6);
}

std::string format_size(Bytes size) {
  constexpr std::array<std::string_view, 5> units{"B", "KiB", "MiB", "GiB", "TiB"};
  std::size_t unit = 0;
  for (; size != 0 && size % 1024 == 0 && unit + 1 < units.size(); size /= 1024) ++unit;
  return fmt::format("{}{}", size, units.at(unit));
}

}  // namespace launchsim
