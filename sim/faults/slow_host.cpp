#include "sim/faults/kinds.h"
#include "sim/faults/targets.h"

namespace launchsim::faults {
namespace {

class SlowHost final : public Fault {
 public:
  std::vector<Field> fields(const Nameable& names) override {
    return {hosts_.field(names),
            {"factor", "How many times longer its processes' CPU work takes.", form::number(factor_, 1, 1e6),
             Need::required},
            lasting_.field()};
  }

  void apply(const Stage& stage) const override {
    stage.fire();
    slow_down(stage.world, factor_);
    lasting_.afterwards(stage, [this, &world = stage.world] { slow_down(world, 1); });
  }

 private:
  void slow_down(World& world, double factor) const {
    for (const HostId host : hosts_.in(world)) world.set_slowdown(host, factor);
  }

  HostChoice hosts_;
  double factor_ = 1;
  Lasting lasting_;
};

}  // namespace

FaultKind slow_host_kind() {
  return {"slow_host", "The hosts' CPUs slow down. A `sleep` takes as long as before.",
          [] { return std::make_unique<SlowHost>(); }};
}

}  // namespace launchsim::faults
