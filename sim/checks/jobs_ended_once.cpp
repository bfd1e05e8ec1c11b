// A job's record is ended at most once in each attempt.
#include <set>

#include <fmt/core.h>

#include "models/core/errors.h"
#include "sim/checks/invariants.h"

namespace launchsim {
namespace {

class JobsEndedOnce final : public Observer {
 public:
  void observe(const Event& event) override {
    if (std::holds_alternative<fact::RecordsReloaded>(event.fact)) ended_.clear();
    const auto* end = std::get_if<fact::JobEnded>(&event.fact);
    if (end != nullptr && !ended_.emplace(end->job, end->attempt).second) {
      throw Defect(fmt::format("job {} was ended twice in attempt {}", end->job, end->attempt));
    }
  }

 private:
  std::set<std::pair<std::uint32_t, std::uint32_t>> ended_;
};

}  // namespace

std::unique_ptr<Observer> check_jobs_ended_once() { return std::make_unique<JobsEndedOnce>(); }

}  // namespace launchsim
