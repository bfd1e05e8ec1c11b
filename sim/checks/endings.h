// What is wrong with how commands and jobs stand when the run stops: the findings `orphans`, `hang` and `stuck_job`.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "sim/checks/detector.h"
#include "sim/checks/wait_chain.h"

namespace launchsim {

class Endings {
 public:
  explicit Endings(const Evidence& evidence) : evidence_(evidence) {}

  void observe(const Event& event);
  void inspect(std::span<const ProcessId> commands, Json& result);
  // The world has gone on to show that nothing more would happen.
  void declare_final(Json& result) const;

 private:
  struct Return {
    EventId event = 0;
    bool only_submits = false;  // so its job is meant to outlive it
  };

  WaitChain explain(ProcessId process, Json& entry) const;
  void suspect_hang(CommandId command, const std::string& what, const WaitChain& chain);
  void inspect_leftovers(Json& result);
  void inspect_jobs(const Json& result);

  Evidence evidence_;
  EndedRanks ended_;
  std::map<CommandId, Return> returns_;
  std::vector<EventId> faults_;
  std::vector<Finding> unless_more_happens_;
};

}  // namespace launchsim
