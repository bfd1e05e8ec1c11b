#include "sim/faults/kinds.h"
#include "sim/faults/path.h"

namespace launchsim::faults {
namespace {

class Flap final : public PathFault {
  struct Flapping final : PathInterference {
    Flapping(const Flap& flap, const World& in) : PathInterference(flap.path()), fault(flap), world(in) {}
    bool blocks() const override { return (world.now() - began) % period() < fault.down_; }

    Duration period() const override { return fault.down_ + fault.up_; }

    const Flap& fault;
    const World& world;
    Time began = world.now();
  };

  std::vector<Field> own_fields() override {
    return {{"down", "How long the link is down each time, starting now.", form::duration(down_), Need::required},
            {"up", "How long it then works.", form::duration(up_), Need::required}};
  }
  void validate() const override {
    if (down_ == 0ns || up_ == 0ns) throw InputError("'down' and 'up' must both be above 0");
  }
  std::shared_ptr<Interference> interference(const Stage& stage) const override {
    return std::make_shared<Flapping>(*this, stage.world);
  }

  Duration down_{};
  Duration up_{};
};

}  // namespace

FaultKind flap_kind() {
  return {"flap", "The hosts' links go down and come back, over and over.", [] { return std::make_unique<Flap>(); }};
}

}  // namespace launchsim::faults
