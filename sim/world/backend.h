// What runs a World: it decides which actor takes each turn, and how long transfers take.
#pragma once

#include "models/core/context.h"

namespace launchsim {

struct Route {
  Duration latency;
  double bandwidth;  // of its narrowest link

  // With the route to itself.
  Duration transit(Bytes size) const { return latency + from_seconds(static_cast<double>(size) / bandwidth); }
};

// The next piece of work, and who should do it.
struct Turn {
  enum class Seat : std::uint8_t { nobody, anyone, director, process };
  Time at{};
  Seat seat = Seat::nobody;
  const ProcessInfo* process = nullptr;
};

class Schedule {
 public:
  virtual ~Schedule() = default;
  // Nobody's once the run is over. The backend may report transfers that end before `at`, and must then ask again.
  virtual Turn next_turn() = 0;
  virtual void take_turn() = 0;
  virtual void transfer_ended(std::uint64_t transfer, Time at) = 0;
};

class Backend {
 public:
  virtual ~Backend() = default;
  virtual void run(Schedule& schedule) = 0;
  virtual Route route(HostId from, HostId to) = 0;
  // Called during a turn, at that turn's time.
  virtual void start_transfer(std::uint64_t transfer, HostId from, HostId to, Bytes size, Time now) = 0;
  virtual void process_ended(const ProcessInfo& /*process*/) {}
  // Whether a backend made after this one's end could behave otherwise than the first in its process.
  virtual bool leaves_traces() const { return false; }
};

}  // namespace launchsim
