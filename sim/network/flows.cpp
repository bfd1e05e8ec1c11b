#include "sim/network/flows.h"

#include <algorithm>
#include <utility>

namespace launchsim {

// SimGrid keeps the callback for good, so a run without flows must not leave one.
void Flows::listen() {
  simgrid_api::on_transfer_end([this](const sg::Activity& comm) {
    ended_.push_back(&comm);
    if (std::exchange(waiting_, false)) bell_->release();
  });
}

void Flows::start(std::uint64_t transfer, sg::Host* from, sg::Host* to, Bytes size, Time now) {
  if (!std::exchange(used_, true)) listen();
  if (now > clock_) {
    sg::this_actor::sleep_for(to_seconds(now - clock_));
    clock_ = now;
  }
  // Started inside a simcall, a flow belongs to the kernel. Only then is its end reported with nobody waiting for it.
  simgrid::kernel::actor::simcall_answered([&] {
    sg::CommPtr comm = sg::Comm::sendto_async(from, to, size);
    const sg::Activity* key = comm.get();
    flows_.emplace(key, Flow{transfer, std::move(comm)});
  });
}

bool Flows::wait(Time time, Schedule& schedule) {
  if (ended_.empty()) {
    const double before = sg::Engine::get_clock();
    waiting_ = true;
    // A flow that ended just as an earlier wait timed out has left a ring behind, which must not end this wait.
    while (!bell_->acquire_timeout(to_seconds(time - clock_)) && ended_.empty()) continue;
    waiting_ = false;
    // Differences, because a double holds a clock of many days to less than a nanosecond.
    clock_ = ended_.empty() ? time : std::min(time, clock_ + from_seconds(sg::Engine::get_clock() - before));
  }
  if (ended_.empty()) return true;

  std::vector<std::uint64_t> transfers;
  for (const sg::Activity* comm : std::exchange(ended_, {}))
    transfers.push_back(flows_.extract(comm).mapped().transfer);
  std::ranges::sort(transfers);  // SimGrid's order among ties is its own affair
  for (const std::uint64_t transfer : transfers) schedule.transfer_ended(transfer, clock_);
  return false;
}

}  // namespace launchsim
