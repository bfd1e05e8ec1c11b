#include "sim/checks/inquest.h"

namespace launchsim {

Inquest::Inquest(World& world, const Catalog& catalog, bool bounded)
    : findings_(catalog), endings_({world, catalog, findings_}) {
  const Evidence evidence{world, catalog, findings_};
  for (const auto make : {detect_misleading_exits, detect_healthy_nodes_down, detect_lost_jobs}) {
    detectors_.push_back(make(evidence));
  }
  if (!bounded) detectors_.push_back(detect_restlessness(evidence));
}

void Inquest::observe(const Event& event) {
  const Fact& fact = event.fact;
  if (std::holds_alternative<fact::Sent>(fact) || std::holds_alternative<fact::Received>(fact)) {
    return;
  }
  if (event.milestone) findings_.trace(event);
  if (const auto* found = std::get_if<fact::Found>(&fact)) {
    findings_.add({std::string(found->kind), std::string(found->text), without_numbers(found->text), event.time,
                   event.process->command, event.origin});
  }
  endings_.observe(event);
  for (const auto& detector : detectors_) detector->observe(event);
}

void Inquest::inspect(std::span<const ProcessId> commands, Json& result) {
  for (const auto& detector : detectors_) detector->conclude(result);
  endings_.inspect(commands, result);
}

void Inquest::conclude(const Ending& ending, Json& result) {
  if (ending.at_rest) endings_.declare_final(result);
  findings_.write(result);
}

}  // namespace launchsim
