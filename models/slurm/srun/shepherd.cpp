#include "models/slurm/srun/shepherd.h"

#include "models/slurm/rpc/controller_client.h"

namespace launchsim::slurm {
namespace {

class Shepherd final : public Machine {
 public:
  Shepherd(Context& os, const Installation& site, StepId step, bool own_allocation)
      : Machine(os), caller_(os, site), step_(step), own_allocation_(own_allocation) {}

  void on_start() override {}
  void on_told(ProcessId /*parent*/, const Message& /*dismissal*/) override { os().exit({}); }
  void on_signal(Signal /*blocked*/) override {}

  void on_parent_exit() override {
    controller_.call(msg::CancelStep{step_}, [this](const Answer&) {
      if (!own_allocation_) return os().exit({});
      controller_.call(msg::CompleteAllocation{step_.job}, [this](const Answer&) { os().exit({}); });
    });
  }

 private:
  Caller caller_;
  ControllerClient controller_{caller_};
  StepId step_;
  bool own_allocation_;
};

}  // namespace

ProcessId spawn_shepherd(Context& os, const Installation& site, StepId step, bool own_allocation) {
  return os.spawn({"srun watchdog"},
                  [&](Context& child) { return std::make_unique<Shepherd>(child, site, step, own_allocation); });
}

}  // namespace launchsim::slurm
