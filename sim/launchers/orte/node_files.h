// The ways in which Open MPI's users name nodes. Each reader throws InputError.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "models/core/ids.h"
#include "sim/formats/place.h"

namespace launchsim::orte {

struct HostEntry {
  std::string name;
  std::optional<std::uint32_t> slots;  // nothing for as many as it has CPUs
  std::uint32_t max_slots = 0;
  bool from_file = false;
};

// A name appears once, at the place of its first mention.
std::vector<HostEntry> parse_dash_host(std::span<const std::string> values);
std::vector<HostEntry> parse_hostfile(std::span<const PlacedText> lines);

struct RankfileEntry {
  Rank rank;
  std::string host;  // a name, or "+nK" for the allocation's Kth node
};
std::vector<RankfileEntry> parse_rankfile(std::span<const PlacedText> lines);

// A line of comma-separated names for each group.
std::vector<std::vector<std::string>> parse_fault_groups(std::span<const PlacedText> lines);

// SLURM_TASKS_PER_NODE, such as "2(x3),1".
std::vector<std::uint32_t> parse_slurm_counts(std::string_view text);

}  // namespace launchsim::orte
