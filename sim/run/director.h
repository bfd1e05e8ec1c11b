// Starts a scenario's commands and injects its faults, each when its trigger says.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "sim/scenario/scenario.h"

namespace launchsim {

class Director final : public Observer {
 public:
  Director(const Plan& plan, World& world);
  void observe(const Event& event) override;

  // In the order of their ids; none until started.
  std::span<const ProcessId> commands() const { return commands_; }

 private:
  struct Cue {
    Duration delay;
    Callback action;
  };
  struct Mark {
    std::uint64_t passings = 0;
    std::map<std::uint64_t, std::vector<Cue>> cues;  // by the passing that they wait for
  };

  void arrange(const Trigger& trigger, Callback action);
  void inject(const PlannedFault& fault);
  void start(const PlannedCommand& command, CommandId id);

  World& world_;
  std::vector<ProcessId> commands_;
  std::map<std::string, Mark, std::less<>> marks_;
};

}  // namespace launchsim
