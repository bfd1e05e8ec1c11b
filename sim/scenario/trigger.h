// When a command starts or a fault strikes.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "sim/faults/targets.h"

namespace launchsim {

// A kind of event that a trigger counts.
struct Moment {
  enum class Kind : std::uint8_t { mark, message, state, fence, started, exited };
  static constexpr std::array keys{"mark", "message", "state", "fence", "started", "exited"};  // by kind

  Kind kind = Kind::mark;
  std::string name;  // of the mark, message, state or process
  std::string lifecycle;
  std::string subject;      // empty for any
  std::uint32_t fence = 0;  // which of a node's fences, from 1
  faults::HostChoice hosts;
  faults::HostChoice to;

  bool operator==(const Moment&) const = default;
};

struct Trigger {
  std::optional<Time> at;
  std::optional<Moment> after;
  std::uint64_t count = 1;
  std::optional<Duration> delay;

  std::vector<Field> fields(const Nameable& names);
  void validate() const;  // throws InputError
};

}  // namespace launchsim
