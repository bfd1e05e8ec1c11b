#include <algorithm>

#include "sim/faults/kinds.h"
#include "sim/faults/targets.h"

namespace launchsim::faults {
namespace {

class PowerOff final : public Fault {
 public:
  std::vector<Field> fields(const Nameable& names) override {
    std::vector<Field> all = place_.fields(names, "Racks: the hosts behind these switches.");
    all.push_back(lasting_.field("They boot again after this long; by default, never."));
    return all;
  }

  void validate() const override { place_.validate(); }

  void apply(const Stage& stage) const override {
    stage.fire();
    const std::vector<HostId> hosts = victims(stage.world);
    for (const HostId host : hosts) stage.world.power_off(host);
    lasting_.afterwards(stage, [&world = stage.world, hosts] {
      for (const HostId host : hosts) world.power_on(host, false);
    });
  }

 private:
  std::vector<HostId> victims(const World& world) const {
    if (place_.switches().empty()) return place_.hosts(world);
    std::vector<HostId> hosts = place_.hosts(world);
    for (const HostId host : HostChoice().in(world)) {
      const auto holds = [&](SwitchId id) { return world.cluster().network.behind(host, id); };
      if (std::ranges::any_of(place_.switches(), holds)) hosts.push_back(host);
    }
    return hosts;
  }

  HostsOrSwitches place_;
  Lasting lasting_;
};

}  // namespace

FaultKind power_off_kind() {
  return {"power_off", "Everything on the hosts is lost, and their peers are told nothing.",
          [] { return std::make_unique<PowerOff>(); }};
}

}  // namespace launchsim::faults
