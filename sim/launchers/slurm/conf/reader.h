// A scenario's slurm.conf, as the models' Config.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "models/slurm/config.h"
#include "sim/launchers/launcher.h"

namespace launchsim::slurm {

// The keys of a scenario's `slurm` section that say where the configuration is.
struct ConfSource {
  PlacedText file;
  std::vector<PlacedText> lines;
  std::vector<PlacedText> topology;
  std::vector<PlacedText> leave_out;
  std::map<std::string, PlacedText, std::greater<>> paths;  // a folder comes before its parents

  std::vector<Field> fields();
};

// Adds the controllers to `hosts`, and the nodes too if it has none. Settings without effect go to Catalog::ignore.
// Throws InputError.
Config read_config(const ConfSource& source, Hosts& hosts, Catalog& catalog);

}  // namespace launchsim::slurm
