#include "sim/faults/kinds.h"
#include "sim/faults/targets.h"

namespace launchsim::faults {
namespace {

class SshError final : public Fault {
 public:
  std::vector<Field> fields(const Nameable& names) override {
    using enum Mishap::Kind;
    return {
        {"error", "What the launch agent does.",
         form::choice<Mishap::Kind>("error", error_, {{"fail", fail}, {"hang", hang}, {"slow", slow}}), Need::required},
        hosts_.field(names),
        {"takes", "With `slow`: how much longer it takes.", form::duration(takes_)},
        lasting_.field()};
  }

  void validate() const override {
    if (error_ == Mishap::Kind::slow && !takes_) throw InputError("a 'slow' agent needs 'takes'");
    if (error_ == Mishap::Kind::hang && takes_) throw InputError("an agent that hangs has no 'takes'; use 'slow'");
  }

  void apply(const Stage& stage) const override {
    stand_in_the_way(stage, Operation::ssh, hosts_, lasting_, {error_, takes_.value_or(0s)});
  }

 private:
  Mishap::Kind error_ = Mishap::Kind::fail;
  HostChoice hosts_;
  Lasting lasting_;
  std::optional<Duration> takes_;
};

}  // namespace

FaultKind ssh_error_kind() {
  return {"ssh_error", "From now on ssh to the hosts goes wrong. Fires when it is first tried.",
          [] { return std::make_unique<SshError>(); }};
}

}  // namespace launchsim::faults
