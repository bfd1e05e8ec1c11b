#include "sim/launchers/launcher.h"
#include "sim/launchers/orte/launcher.h"
#include "sim/launchers/slurm/slurm_launcher.h"

namespace launchsim {

std::vector<std::unique_ptr<Launcher>> make_launchers() {
  std::vector<std::unique_ptr<Launcher>> launchers;
  launchers.push_back(slurm::make_slurm_launcher());
  launchers.push_back(orte::make_launcher());
  return launchers;
}

}  // namespace launchsim
