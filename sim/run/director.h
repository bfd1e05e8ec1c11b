// Starts a scenario's commands and injects its faults, each when its trigger says.
#pragma once

#include <span>
#include <vector>

#include "sim/run/cues.h"
#include "sim/scenario/scenario.h"

namespace launchsim {

class Director final : public Observer {
 public:
  Director(const Plan& plan, World& world);
  void observe(const Event& event) override { cues_.observe(event); }
  bool needs_reads() const override { return false; }

  // In the order of their ids; none until started.
  std::span<const ProcessId> commands() const { return commands_; }

 private:
  void inject(const PlannedFault& fault);
  void start(const PlannedCommand& command, CommandId id);

  World& world_;
  std::vector<ProcessId> commands_;
  Cues cues_;
};

}  // namespace launchsim
