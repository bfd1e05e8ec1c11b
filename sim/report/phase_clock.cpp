#include "sim/report/phase_clock.h"

#include <algorithm>

namespace launchsim {

void PhaseClock::reach(Phase phase, Time time, Role reporter) {
  if (reporter == Role::rank && phase == Phase::wire_up) {
    a_rank_entered_wire_up_ = true;
    return;
  }
  a_rank_left_wire_up_ |= reporter == Role::rank && phase == Phase::run;
  std::optional<Time>& begin = begins_[index_of(phase)];
  const bool needs_every_rank = phase == Phase::wire_up || phase == Phase::run;
  begin = needs_every_rank ? std::max(begin.value_or(time), time) : std::min(begin.value_or(time), time);
}

std::vector<std::pair<Phase, Duration>> PhaseClock::durations(Time start, Time end) const {
  std::vector<std::pair<Phase, Duration>> spans;
  // From the end, so that a teardown that began while ranks were still starting cuts the earlier phases short.
  for (auto phase = all_phases.rbegin(); phase != all_phases.rend(); ++phase) {
    if (*phase == Phase::run && a_rank_entered_wire_up_ && !a_rank_left_wire_up_) continue;
    if (const std::optional<Time> reported = begins_[index_of(*phase)]) {
      const Time begin = std::min(*reported, end);
      spans.emplace(spans.begin(), *phase, end - begin);
      end = begin;
    }
  }
  if (!spans.empty()) spans.front().second += end - start;
  return spans;
}

}  // namespace launchsim
