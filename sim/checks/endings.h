// What is wrong with how commands stand when the run stops: the findings `orphans` and `hang`.
#pragma once

#include <span>
#include <vector>

#include "sim/checks/finding.h"

namespace launchsim {

// `commands` has each command's process, in the order of their ids; none if it never started.
class Endings {
 public:
  Endings(const World& world, const Catalog& catalog) : world_(world), catalog_(catalog) {}

  // When the run stops, once /commands is written.
  void inspect(std::span<const ProcessId> commands, Json& result);
  // When the world has gone on to show that nothing more would happen.
  void declare_hangs(Json& result) const;

 private:
  void find_orphans(Json& result) const;

  const World& world_;
  const Catalog& catalog_;
  std::vector<Finding> possible_hangs_;
};

}  // namespace launchsim
