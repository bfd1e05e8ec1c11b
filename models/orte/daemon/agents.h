// The ssh processes by which one daemon starts others (plm/rsh).
#pragma once

#include <functional>
#include <list>
#include <map>
#include <optional>

#include "models/orte/vm.h"

namespace launchsim::orte {

class Agents {
 public:
  Agents(Context& os, VmPtr vm, Vpid self) : os_(os), vm_(std::move(vm)), self_(self) {}

  // The new daemons call back to `port` on this host.
  void launch(const std::vector<Vpid>& daemons, Port port);
  void on_reported(Vpid daemon);
  // The daemon that this process was the agent of, if it was one.
  std::optional<Vpid> on_exit(ProcessId process);
  void stop_launching() { queue_.clear(); }
  void kill_all();

  bool all_reported() const { return unreported_.empty() && queue_.empty(); }
  std::vector<Wait> waits() const;

 private:
  void launch_more();

  Context& os_;
  VmPtr vm_;
  Vpid self_;
  Port port_ = Port::any;
  std::list<Vpid> queue_;
  std::map<ProcessId, Vpid> live_;
  std::map<Vpid, ProcessId> unreported_;
};

}  // namespace launchsim::orte
