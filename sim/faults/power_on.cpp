#include "sim/faults/kinds.h"
#include "sim/faults/targets.h"

namespace launchsim::faults {
namespace {

class PowerOn final : public Fault {
 public:
  std::vector<Field> fields(const Nameable& names) override {
    return {hosts_.field(names),
            {"keep_boot_time", "Report the old boot time, so that the reboot goes unnoticed.",
             form::flag(keep_boot_time_)}};
  }

  void apply(const Stage& stage) const override {
    stage.fire();
    for (const HostId host : hosts_.in(stage.world)) stage.world.power_on(host, keep_boot_time_);
  }

 private:
  HostChoice hosts_;
  bool keep_boot_time_ = false;
};

}  // namespace

FaultKind power_on_kind() {
  return {"power_on", "The hosts boot and start their daemons at once.", [] { return std::make_unique<PowerOn>(); }};
}

}  // namespace launchsim::faults
