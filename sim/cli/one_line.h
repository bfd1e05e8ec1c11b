// A scenario made from a command line and a few options, for runs that need no file.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace launchsim::cli {

struct OneLine {
  std::vector<std::string> command;
  unsigned nodes = 0;
  unsigned cpus = 4;
  std::string slurm_conf;
  std::string until;
  std::vector<std::string> programs;  // NAME=STEP;STEP...
  std::vector<std::string> faults;    // KIND[:HOSTS][@WHEN] KEY=VALUE...
};

// Throws InputError if an option is malformed. What it says is checked when the scenario is read.
std::string scenario_text(const OneLine& line, std::optional<std::uint64_t> seed);

inline constexpr std::string_view one_line_file = "the command line's scenario";

// An error in that scenario, with the option in place of a line that the user has never seen.
std::string in_typed_terms(const OneLine& line, std::string message);

}  // namespace launchsim::cli
