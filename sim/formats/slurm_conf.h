// The syntax that slurm.conf and topology.conf share: Key=value pairs, comments, continuation lines and Include.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "sim/formats/place.h"

namespace launchsim {

inline constexpr std::size_t max_include_depth = 16;
inline constexpr std::size_t max_conf_files = 1000;

struct ConfPair {
  std::string key;  // in the letter case written
  std::string value;
  Place place;
};

using ConfLine = std::vector<ConfPair>;  // never empty

// Where a folder of the site's machine is on this one.
struct PathMapping {
  std::filesystem::path from;
  std::filesystem::path to;
};

// Collects lines in order, with included files in their place. Throws InputError.
class ConfParser {
 public:
  explicit ConfParser(std::vector<PathMapping> mappings = {}) : mappings_(std::move(mappings)) {}

  void add_file(const std::filesystem::path& path);
  void add_lines(std::span<const PlacedText> lines);
  const std::vector<ConfLine>& lines() const { return lines_; }

 private:
  void add_statement(const PlacedText& statement);
  std::filesystem::path locate(std::string name, const Place& place) const;

  std::vector<PathMapping> mappings_;
  std::vector<ConfLine> lines_;
  std::vector<std::filesystem::path> open_files_;
  std::size_t files_read_ = 0;
  std::string cluster_name_;
};

}  // namespace launchsim
