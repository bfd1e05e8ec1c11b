#include "sim/launchers/launcher.h"

namespace launchsim {

std::vector<std::unique_ptr<Launcher>> make_launchers() {
  std::vector<std::unique_ptr<Launcher>> launchers;
  return launchers;
}

}  // namespace launchsim
