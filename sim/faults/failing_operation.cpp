#include "sim/faults/kinds.h"
#include "sim/faults/targets.h"

namespace launchsim::faults {
namespace {

class FailOperation final : public Fault {
 public:
  explicit FailOperation(Operation operation) : operation_(operation) {}

  std::vector<Field> fields(const Nameable& names) override { return {hosts_.field(names), lasting_.field()}; }
  void apply(const Stage& stage) const override {
    stand_in_the_way(stage, operation_, hosts_, lasting_, {Mishap::Kind::fail});
  }

 private:
  Operation operation_;
  HostChoice hosts_;
  Lasting lasting_;
};

}  // namespace

FaultKind prolog_error_kind() {
  return {"prolog_error", "From now on a configured Prolog fails on the hosts. Fires when it first runs there.",
          [] { return std::make_unique<FailOperation>(Operation::prolog); }};
}

FaultKind epilog_error_kind() {
  return {"epilog_error", "From now on a configured Epilog fails on the hosts. Fires when it first runs there.",
          [] { return std::make_unique<FailOperation>(Operation::epilog); }};
}

FaultKind heartbeat_loss_kind() {
  return {"heartbeat_loss",
          "From now on orted's heartbeats and Slurm's pings, and nothing else, are dropped to and from the hosts.",
          [] { return std::make_unique<FailOperation>(Operation::heartbeat); }};
}

}  // namespace launchsim::faults
