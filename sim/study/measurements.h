// Launch times that were measured on a real machine.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sim/formats/value.h"

namespace launchsim::study {

inline constexpr std::size_t max_measurements = 1000;

struct Measurement {
  std::vector<std::string> settings;  // NAME=VALUE
  double seconds = 0;
  bool held_out = false;
  Place place;
};

// A table with the column `seconds`, optionally `held_out`, and a column for each of some of `params`.
// Without `held_out`, the last quarter of the distinct settings, by measured time, is held out. Throws InputError.
std::vector<Measurement> read_measurements(const std::filesystem::path& path, const Value& params);

}  // namespace launchsim::study
