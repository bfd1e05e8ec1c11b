#include "sim/faults/kinds.h"
#include "sim/faults/targets.h"

namespace launchsim::faults {
namespace {

class StartDaemon final : public Fault {
 public:
  std::vector<Field> fields(const Nameable& names) override {
    return {daemon_field(names, daemon_, Need::required), hosts_.field(names)};
  }

  void apply(const Stage& stage) const override {
    for (const HostId host : hosts_.in(stage.world)) {
      if (!stage.world.powered(host) || !stage.world.installed(host, daemon_)) continue;
      stage.fire();
      stage.world.start_daemon(host, daemon_);
    }
  }

 private:
  std::string_view daemon_;
  HostChoice hosts_;
};

}  // namespace

FaultKind start_kind() {
  return {"start", "Starts a daemon again. Fires only on a host that has power and that runs this daemon at boot.",
          [] { return std::make_unique<StartDaemon>(); }};
}

}  // namespace launchsim::faults
