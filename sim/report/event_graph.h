// Events with what each had to wait for: its cause, and the earlier work of a process that was busy.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "models/core/units.h"

namespace launchsim {

struct GraphEvent {
  using Index = std::uint32_t;
  static constexpr Index none = ~Index{0};
  enum class Kind : std::uint8_t { other, arrival, timer };

  Time time;
  Duration cpu;  // that its process had used by then
  Index cause;
  Index previous;  // of its process, if that was busy ever since
  std::uint32_t process;
  std::uint16_t label;
  Kind kind;
};

// From `end` backwards, up to and including the first event that is `start` or older. Where an event had two things to
// wait for, it follows the one that it waited for last.
std::vector<GraphEvent::Index> tightest_chain(const std::deque<GraphEvent>& events, GraphEvent::Index start,
                                              GraphEvent::Index end);

}  // namespace launchsim
