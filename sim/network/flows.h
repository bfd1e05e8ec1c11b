// Transfers as flows in SimGrid's max-min model, and the wait for the clock that they need.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "sim/network/simgrid_versions.h"
#include "sim/world/backend.h"

namespace launchsim {

// Only the actor whose turn it is calls these.
class Flows {
 public:
  void start(std::uint64_t transfer, sg::Host* from, sg::Host* to, Bytes size, Time now);
  // Lets the network run until `time`. If flows end first, it stops there, reports them and returns false.
  bool advance_to(Time time, Schedule& schedule) { return flows_.empty() || time <= clock_ || wait(time, schedule); }

  bool used() const { return used_; }

 private:
  struct Flow {
    std::uint64_t transfer;
    sg::CommPtr comm;
  };

  void listen();
  bool wait(Time time, Schedule& schedule);

  std::unordered_map<const sg::Activity*, Flow> flows_;
  std::vector<const sg::Activity*> ended_;
  sg::SemaphorePtr bell_ = sg::Semaphore::create(0);
  bool used_ = false;
  bool waiting_ = false;
  Time clock_{};  // SimGrid's, which lags the World's while no flow needs it
};

}  // namespace launchsim
