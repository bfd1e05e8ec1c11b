#include "sim/faults/kinds.h"
#include "sim/faults/targets.h"

namespace launchsim::faults {
namespace {

class Unkillable final : public Fault {
 public:
  std::vector<Field> fields(const Nameable& names) override {
    return {command_.command_field(names, Need::required),
            command_.ranks_field("Which of its ranks, such as `0-7,12`; by default, all."),
            hosts_.field(names, Need::optional), lasting_.field()};
  }

  void apply(const Stage& stage) const override {
    for (const ProcessId process : command_.ranks(stage.world, hosts_)) {
      stage.fire();
      stage.world.make_unkillable(process, lasting_.duration());
    }
  }

 private:
  CommandChoice command_;
  HostChoice hosts_;
  Lasting lasting_;
};

}  // namespace

FaultKind unkillable_kind() {
  return {"unkillable", "Puts ranks in uninterruptible sleep, where signals wait. Fires only if it finds one.",
          [] { return std::make_unique<Unkillable>(); }};
}

}  // namespace launchsim::faults
