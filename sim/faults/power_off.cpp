#include "sim/faults/kinds.h"
#include "sim/faults/targets.h"

namespace launchsim::faults {
namespace {

class PowerOff final : public Fault {
 public:
  std::vector<Field> fields(const Nameable& names) override { return {hosts_.field(names)}; }

  void apply(const Stage& stage) const override {
    stage.fire();
    for (const HostId host : hosts_.in(stage.world)) stage.world.power_off(host);
  }

 private:
  HostChoice hosts_;
};

}  // namespace

FaultKind power_off_kind() {
  return {"power_off", "Everything on the hosts is lost, and their peers are told nothing.",
          [] { return std::make_unique<PowerOff>(); }};
}

}  // namespace launchsim::faults
