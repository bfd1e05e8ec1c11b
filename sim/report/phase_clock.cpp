#include "sim/report/phase_clock.h"

#include <algorithm>

namespace launchsim {

void PhaseClock::reach(Phase phase, Time time, Role reporter) {
  if (phase <= Phase::launch && begins_[index_of(Phase::teardown)]) {
    add_launch(earlier_, time);
    begins_ = {};
    a_rank_entered_wire_up_ = a_rank_left_wire_up_ = false;
  }
  if (reporter == Role::rank && phase == Phase::wire_up) {
    a_rank_entered_wire_up_ = true;
    return;
  }
  a_rank_left_wire_up_ |= reporter == Role::rank && phase == Phase::run;
  std::optional<Time>& begin = begins_[index_of(phase)];
  const bool needs_every_rank = phase == Phase::wire_up || phase == Phase::run;
  begin = needs_every_rank ? std::max(begin.value_or(time), time) : std::min(begin.value_or(time), time);
}

void PhaseClock::add_launch(Totals& totals, Time end) const {
  // From the end, so that a teardown that began while ranks were still starting cuts the earlier phases short.
  for (auto phase = all_phases.rbegin(); phase != all_phases.rend(); ++phase) {
    if (*phase == Phase::run && a_rank_entered_wire_up_ && !a_rank_left_wire_up_) continue;
    if (const std::optional<Time> reported = begins_[index_of(*phase)]) {
      const Time begin = std::min(*reported, end);
      std::optional<Duration>& total = totals[index_of(*phase)];
      total = total.value_or(0s) + end - begin;
      end = begin;
    }
  }
}

std::vector<std::pair<Phase, Duration>> PhaseClock::durations(Time start, Time end) const {
  Totals totals = earlier_;
  add_launch(totals, end);
  std::vector<std::pair<Phase, Duration>> spans;
  Duration unreported = end - start;
  for (const Phase phase : all_phases) {
    if (const std::optional<Duration> total = totals[index_of(phase)])
      unreported -= spans.emplace_back(phase, *total).second;
  }
  if (!spans.empty()) spans.front().second += unreported;
  return spans;
}

}  // namespace launchsim
