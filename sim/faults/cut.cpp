#include "sim/faults/kinds.h"
#include "sim/faults/targets.h"
#include "sim/formats/hostlist.h"

namespace launchsim::faults {
namespace {

class SetCut final : public Fault {
 public:
  explicit SetCut(bool cut) : cut_(cut) {}

  std::vector<Field> fields(const Nameable& names) override {
    const auto read_switches = [this, &names](const Value& value) {
      std::vector<std::string_view> known;
      for (const Switch& each : names.hosts.cluster().network.switches) known.emplace_back(each.name);
      if (known.empty()) throw InputError("this network has no switch with a name");
      for (const std::string& name : expand_hostlist(value.text))
        switches_.push_back(position_of("switch", name, known));
    };
    Field hosts = hosts_.field(names);
    hosts.need = Need::optional;
    return {std::move(hosts), {"switches", "Switches, written as a host list.", form::parsed(read_switches)}};
  }

  void validate() const override {
    if (!hosts_.given() && switches_.empty()) throw InputError("give 'hosts' or 'switches'");
  }

  void apply(const Stage& stage) const override {
    stage.fire();
    for (const SwitchId id : switches_) stage.world.set_switch_cut(id, cut_);
    if (!hosts_.given()) return;
    for (const HostId host : hosts_.in(stage.world)) stage.world.set_cut(host, cut_);
  }

 private:
  bool cut_;
  HostChoice hosts_;
  std::vector<SwitchId> switches_;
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
