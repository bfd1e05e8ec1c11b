// Reporting a step's end up the completion tree (slurmstepd/mgr.c).
#pragma once

#include <functional>

#include "models/core/reverse_tree.h"
#include "models/slurm/rpc/controller_client.h"

namespace launchsim::slurm {

class Completion {
 public:
  Completion(Caller& caller, ControllerClient& controller, const LaunchPlan& plan, std::uint32_t node);

  void take_report(const msg::StepComplete& report);
  // `done` gets the worst status that the nodes below have reported.
  void await_children(std::function<void(WaitStatus)> done);
  // One message for each range of nodes that has been heard from, this one included.
  void report(WaitStatus status, Callback done);

  std::vector<Wait> waits() const;

 private:
  void stop_waiting();
  void send_from(std::uint32_t offset);
  void send(const msg::StepComplete& range, int tries);

  Caller& caller_;
  ControllerClient& controller_;
  const LaunchPlan& plan_;
  std::uint32_t node_;
  TreePosition position_;
  std::vector<bool> finished_;  // this node, then its descendants
  std::uint32_t missing_;
  WaitStatus status_;
  TimerId patience_ = TimerId::none;
  std::function<void(WaitStatus)> children_done_;
  Callback reported_;
};

}  // namespace launchsim::slurm
