#include "sim/faults/kinds.h"
#include "sim/faults/targets.h"

namespace launchsim::faults {
namespace {

class SetCut final : public Fault {
 public:
  explicit SetCut(bool cut) : cut_(cut) {}

  std::vector<Field> fields(const Nameable& names) override { return {hosts_.field(names)}; }

  void apply(const Stage& stage) const override {
    stage.fire();
    for (const HostId host : hosts_.in(stage.world)) stage.world.set_cut(host, cut_);
  }

 private:
  bool cut_;
  HostChoice hosts_;
};

}  // namespace

FaultKind cut_kind() {
  return {"cut", "Every frame to and from the hosts is silently dropped.",
          [] { return std::make_unique<SetCut>(true); }};
}

FaultKind heal_kind() {
  return {"heal", "Ends a `cut`.", [] { return std::make_unique<SetCut>(false); }};
}

}  // namespace launchsim::faults
