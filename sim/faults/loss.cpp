#include "sim/faults/kinds.h"
#include "sim/faults/path.h"

namespace launchsim::faults {
namespace {

class Loss final : public PathFault {
  struct Lossy final : PathInterference {
    Lossy(const Loss& fault, const Stage& stage)
        : PathInterference(fault.path()), draws(stage), probability(fault.probability_) {}
    bool loses(const Frame& frame) override { return draws.next(frame) < probability; }

    FrameDraws draws;
    double probability;
  };

  std::vector<Field> own_fields() override {
    return {{"probability", "That a frame is lost.", form::number(probability_, 0, 1), Need::required}};
  }
  std::shared_ptr<Interference> interference(const Stage& stage) const override {
    return std::make_shared<Lossy>(*this, stage);
  }

  double probability_ = 0;
};

}  // namespace

FaultKind loss_kind() {
  return {"loss", "Frames are lost at random, and TCP backs off and sends them again.",
          [] { return std::make_unique<Loss>(); }};
}

}  // namespace launchsim::faults
