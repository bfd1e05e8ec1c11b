// An mpirun line, taken apart.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "models/core/executable.h"

namespace launchsim::orte {

struct AppOptions {
  Rank ranks = 0;
  std::vector<std::string> hosts;  // the values of --host
  std::string hostfile;
  std::vector<std::string> argv;
};

struct Options {
  std::vector<AppOptions> apps;
  // --mca, and the options that stand for a parameter, in order.
  std::vector<std::pair<std::string, std::string>> parameters;
  std::vector<std::string> parameter_files;
  Environment exported;
  std::optional<std::string> timeout;
  bool continuous = false;
  std::vector<std::string> ignored;
};

// `arguments` follow the command's name. Throws InputError.
Options parse_options(std::span<const std::string> arguments);

}  // namespace launchsim::orte
