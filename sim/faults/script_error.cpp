#include "sim/faults/kinds.h"
#include "sim/faults/targets.h"

namespace launchsim::faults {
namespace {

class ScriptError final : public Fault {
 public:
  explicit ScriptError(Operation script) : script_(script) {}

  std::vector<Field> fields(const Nameable& names) override { return {hosts_.field(names)}; }
  void apply(const Stage& stage) const override { stand_in_the_way(stage, script_, hosts_, {Mishap::Kind::fail}); }

 private:
  Operation script_;
  HostChoice hosts_;
};

}  // namespace

FaultKind prolog_error_kind() {
  return {"prolog_error", "From now on a configured Prolog fails on the hosts. Fires when it first runs there.",
          [] { return std::make_unique<ScriptError>(Operation::prolog); }};
}

FaultKind epilog_error_kind() {
  return {"epilog_error", "The same for Epilog.", [] { return std::make_unique<ScriptError>(Operation::epilog); }};
}

}  // namespace launchsim::faults
