#include <algorithm>
#include <map>

#include "sim/faults/kinds.h"
#include "sim/faults/path.h"

namespace launchsim::faults {
namespace {

class Bandwidth final : public PathFault {
  class Throttle final : public PathInterference {
   public:
    Throttle(const Bandwidth& fault, const World& world)
        : PathInterference(fault.path()), fault_(fault), world_(world) {}

    Duration delays(const Frame& frame) override {
      const bool leaving = fault_.path().hosts().contains(frame.from);
      const double size = frame.message != nullptr ? static_cast<double>(frame.message->size()) : 0;
      const Duration takes = from_seconds(std::min(size / fault_.limit_, to_seconds(never)));
      Time& free_at = free_at_[{leaving ? frame.from : frame.to, leaving}];
      free_at = std::min(std::max(free_at, world_.now()) + takes, never);
      return free_at - world_.now();
    }

   private:
    const Bandwidth& fault_;
    const World& world_;
    std::map<std::pair<HostId, bool>, Time> free_at_;  // of each host's queue in each direction
  };

  std::vector<Field> own_fields() override {
    return {{"limit", "Of each host, each way.", form::bandwidth(limit_), Need::required}};
  }
  std::shared_ptr<Interference> interference(const Stage& stage) const override {
    return std::make_shared<Throttle>(*this, stage.world);
  }

  double limit_ = 1;
};

}  // namespace

FaultKind bandwidth_kind() {
  return {"bandwidth", "The hosts' traffic queues for a narrower link.", [] { return std::make_unique<Bandwidth>(); }};
}

}  // namespace launchsim::faults
