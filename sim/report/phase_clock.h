// Turns a command's reports of phases into the time that each took.
#pragma once

#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "models/core/event.h"

namespace launchsim {

inline constexpr std::array all_phases{Phase::allocate, Phase::launch, Phase::wire_up, Phase::run, Phase::teardown};

class PhaseClock {
 public:
  void reach(Phase phase, Time time, Role reporter = Role::command);
  // Of the phases that were reached, summed over launches that followed one another. They add up to `end - start`.
  std::vector<std::pair<Phase, Duration>> durations(Time start, Time end) const;

 private:
  using Totals = std::array<std::optional<Duration>, all_phases.size()>;

  void add_launch(Totals& totals, Time end) const;

  Totals earlier_;
  std::array<std::optional<Time>, all_phases.size()> begins_;
  bool a_rank_entered_wire_up_ = false;
  bool a_rank_left_wire_up_ = false;
};

}  // namespace launchsim
