#include "models/rank/scripted_rank.h"
#include "sim/faults/kinds.h"
#include "sim/faults/targets.h"

namespace launchsim::faults {
namespace {

class EndRanks final : public Fault {
 public:
  EndRanks(rank::Verb verb, std::string text) : step_{.verb = verb, .number = 1, .text = std::move(text)} {}

  std::vector<Field> fields(const Nameable& names) override {
    std::vector<Field> all{command_.command_field(names, Need::required),
                           command_.ranks_field("Which of its ranks, such as `0-7,12`; by default, all."),
                           hosts_.field(names, Need::optional)};
    if (step_.verb == rank::Verb::out_of_memory) return all;
    all.push_back({"code", "What the call is given.", form::integer(step_.number, INT32_MIN, INT32_MAX)});
    return all;
  }

  void apply(const Stage& stage) const override {
    for (const ProcessId process : command_.ranks(stage.world, hosts_)) {
      stage.fire();
      stage.world.tell(process, std::make_shared<rank::Order>(step_));
    }
  }

 private:
  rank::Step step_;
  CommandChoice command_;
  HostChoice hosts_;
};

}  // namespace

FaultKind exit_kind() {
  return {"exit", "Ranks exit at once, without finalizing. Fires only if it finds one.",
          [] { return std::make_unique<EndRanks>(rank::Verb::exit, "exit"); }};
}

FaultKind abort_kind() {
  return {"abort", "Ranks call their library's abort, as soon as they are not inside it. Fires only if it finds one.",
          [] { return std::make_unique<EndRanks>(rank::Verb::mpi_abort, "abort"); }};
}

FaultKind out_of_memory_kind() {
  return {"out_of_memory", "The kernel kills ranks for want of memory. Fires only if it finds one.",
          [] { return std::make_unique<EndRanks>(rank::Verb::out_of_memory, "out_of_memory"); }};
}

}  // namespace launchsim::faults
