// Each controller ends its record of a job at most once in each attempt.
#include <map>
#include <set>

#include <fmt/core.h>

#include "models/core/errors.h"
#include "sim/checks/invariants.h"

namespace launchsim {
namespace {

class JobsEndedOnce final : public Observer {
 public:
  void observe(const Event& event) override {
    if (std::holds_alternative<fact::RecordsReloaded>(event.fact)) ended_.erase(recorder_of(event));
    const auto* end = std::get_if<fact::JobEnded>(&event.fact);
    if (end != nullptr && !ended_[recorder_of(event)].emplace(end->job, end->attempt).second) {
      throw Defect(fmt::format("job {} was ended twice in attempt {}", end->job, end->attempt));
    }
  }

 private:
  std::map<ProcessId, std::set<std::pair<std::uint32_t, std::uint32_t>>> ended_;
};

}  // namespace

std::unique_ptr<Observer> check_jobs_ended_once() { return std::make_unique<JobsEndedOnce>(); }

}  // namespace launchsim
