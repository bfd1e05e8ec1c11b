// A Launcher that submits jobs of its own, beside the scenario's commands.
#pragma once

#include <cstddef>

namespace launchsim {

class JobSource {
 public:
  virtual ~JobSource() = default;
  // Known once the launcher is configured.
  virtual std::size_t planned_jobs() const = 0;
};

}  // namespace launchsim
