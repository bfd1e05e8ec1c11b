#include "sim/faults/kinds.h"
#include "sim/faults/path.h"

namespace launchsim::faults {
namespace {

class Reset final : public Fault {
 public:
  std::vector<Field> fields(const Nameable& names) override {
    std::vector<Field> all = path_.fields(names);
    std::erase_if(all, [](const Field& field) { return field.name == "direction"; });
    return all;
  }

  void apply(const Stage& stage) const override {
    stage.world.reset_connections([&](HostId one, HostId other) {
      if (!path_.covers(one, other)) return false;
      stage.fire();
      stage.world.implicate(one);
      stage.world.implicate(other);
      return true;
    });
  }

 private:
  Path path_;
};

}  // namespace

FaultKind reset_kind() {
  return {"reset", "The hosts' open TCP connections are reset at both ends. Fires only if it finds one.",
          [] { return std::make_unique<Reset>(); }};
}

}  // namespace launchsim::faults
