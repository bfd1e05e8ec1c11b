#include "sim/faults/kinds.h"
#include "sim/faults/targets.h"

namespace launchsim::faults {
namespace {

class SetCut final : public Fault {
 public:
  explicit SetCut(bool cut) : cut_(cut) {}

  std::vector<Field> fields(const Nameable& names) override {
    std::vector<Field> all = place_.fields(names, "Switches, written as a host list.");
    if (cut_) all.push_back(lasting_.field());
    return all;
  }

  void validate() const override { place_.validate(); }

  void apply(const Stage& stage) const override {
    stage.fire();
    set(stage.world, cut_);
    lasting_.afterwards(stage, [this, &world = stage.world] { set(world, false); });
  }

 private:
  void set(World& world, bool cut) const {
    for (const SwitchId id : place_.switches()) world.set_switch_cut(id, cut);
    for (const HostId host : place_.hosts(world)) world.set_cut(host, cut);
  }

  bool cut_;
  HostsOrSwitches place_;
  Lasting lasting_;
};

}  // namespace

FaultKind cut_kind() {
  return {"cut", "Every frame to and from the hosts, or through the switches, is silently dropped.",
          [] { return std::make_unique<SetCut>(true); }};
}

FaultKind heal_kind() {
  return {"heal", "Ends a `cut`.", [] { return std::make_unique<SetCut>(false); }};
}

}  // namespace launchsim::faults
