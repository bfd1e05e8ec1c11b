#include "sim/faults/kinds.h"
#include "sim/faults/path.h"

namespace launchsim::faults {
namespace {

class Latency final : public PathFault {
  struct Late final : PathInterference {
    Late(const Latency& latency, const Stage& stage) : PathInterference(latency.path()), fault(latency), draws(stage) {}
    Duration delays(const Frame& frame) override {
      return fault.jitter_ == 0ns ? fault.by_ : fault.by_ + scaled(fault.jitter_, draws.next(frame));
    }

    const Latency& fault;
    FrameDraws draws;
  };

  std::vector<Field> own_fields() override {
    return {{"by", "Added to every frame.", form::duration(by_)},
            {"jitter", "Up to this much more is added, uniformly at random.", form::duration(jitter_)}};
  }
  void validate() const override {
    if (by_ == 0ns && jitter_ == 0ns) throw InputError("give 'by' or 'jitter'");
  }
  std::shared_ptr<Interference> interference(const Stage& stage) const override {
    return std::make_shared<Late>(*this, stage);
  }

  Duration by_{};
  Duration jitter_{};
};

}  // namespace

FaultKind latency_kind() {
  return {"latency", "Frames take longer. A connection still delivers in order.",
          [] { return std::make_unique<Latency>(); }};
}

}  // namespace launchsim::faults
