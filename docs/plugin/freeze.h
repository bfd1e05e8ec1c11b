// A fault that stops every process of some hosts for a while, as moving a virtual machine does.
#pragma once

#include "sim/launchsim.h"

namespace plugin {

class Freeze final : public launchsim::Fault {
 public:
  std::vector<launchsim::Field> fields(const launchsim::Nameable& names) override {
    return {hosts_.field(names), {"duration", "How long it lasts.", launchsim::form::duration(duration_)}};
  }

  void apply(const launchsim::Stage& stage) const override {
    launchsim::World& world = stage.world;
    stage.fire();
    signal_all(world, launchsim::Signal::stop);
    world.at(world.now() + duration_, [this, &world] { signal_all(world, launchsim::Signal::cont); });
  }

 private:
  void signal_all(launchsim::World& world, launchsim::Signal signal) const {
    for (const launchsim::HostId host : hosts_.in(world)) {
      for (const launchsim::ProcessInfo* process : world.processes_on(host)) world.signal(process->id, signal);
    }
  }

  launchsim::faults::HostChoice hosts_;
  launchsim::Duration duration_ = std::chrono::seconds(1);
};

inline launchsim::FaultKind freeze() {
  return {"freeze", "Every process of the hosts stops, and later goes on.", [] { return std::make_unique<Freeze>(); }};
}

}  // namespace plugin
