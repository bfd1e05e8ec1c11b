#include "sim/checks/invariants.h"

#include <fmt/core.h>

#include "models/core/errors.h"

namespace launchsim {

Invariants::Invariants() {
  for (const auto make : {check_cpus_held_once, check_tasks_launched_once, check_jobs_ended_once}) {
    checks_.push_back(make());
  }
}

void Invariants::observe(const Event& event) {
  constexpr std::size_t first_for_invariants = Fact(fact::CpusHeld{}).index();
  if (event.fact.index() < first_for_invariants && !std::holds_alternative<fact::Transition>(event.fact)) return;
  try {
    for (const auto& check : checks_) check->observe(event);
  } catch (const Defect& breach) {
    throw Defect(
        fmt::format("an invariant broke at {}s, in event {}: {}", to_seconds(event.time), event.id, breach.what()));
  }
}

}  // namespace launchsim
