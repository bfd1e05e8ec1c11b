// SIGCONT, sleep, SIGTERM, sleep, SIGKILL, with the event loop blocked throughout
// (4.1.4, orte_odls_base_default_kill_local_procs).
#pragma once

#include <vector>

#include "models/orte/daemon/event_loop.h"
#include "models/orte/vm.h"

namespace launchsim::orte {

class KillSequence {
 public:
  KillSequence(Context& os, EventLoop& loop, const Vm& vm) : os_(os), loop_(loop), vm_(vm) {}

  // With no victims, `done` is called at once.
  void start(std::vector<ProcessId> victims, Callback done);
  // A signal, SIGCHLD included, has reached the daemon. sleep(3) returns the whole seconds that were left and upstream
  // sleeps again for those, so each interruption loses the fraction.
  void interrupt();

 private:
  void send(Signal signal);
  void sleep(Duration duration);

  Context& os_;
  EventLoop& loop_;
  const Vm& vm_;
  std::vector<ProcessId> victims_;
  Callback done_;
  Signal next_ = Signal::cont;
  TimerId sleep_ = TimerId::none;
  Time wakes_at_{};
  Time deaf_until_{};
};

}  // namespace launchsim::orte
