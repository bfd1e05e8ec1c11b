// lost_job: a controller that starts from saved state has forgotten a job, or that it started or ended.
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "models/core/text.h"
#include "sim/checks/detector.h"

namespace launchsim {
namespace {

class LostJobs final : public Detector {
 public:
  explicit LostJobs(const Evidence& evidence) : evidence_(evidence) {}

  void observe(const Event& event) override {
    if (std::holds_alternative<fact::RecordsReloaded>(event.fact)) reload_ = {event.time, event.origin};
    const auto* change = std::get_if<fact::Transition>(&event.fact);
    if (change == nullptr || change->lifecycle != "slurm.job") return;
    const std::size_t job = parse_integer<std::uint32_t>(change->subject).value_or(0);
    const auto known = states_.try_emplace(job, change->from).first;
    const std::string_view before = std::exchange(known->second, change->to);
    if (before == change->from) return;
    if (change->from == "NEW") {
      report(fmt::format("job {} was forgotten while {}, and its id was given to another", job, before),
             "an id was used twice");
    } else if (change->to == "RUNNING") {
      report(fmt::format("job {} was started again, as the controller had forgotten that it was {}", job, before),
             "a job was started twice");
    } else if (before == "COMPLETED" && change->to != before) {
      report(fmt::format("job {} had COMPLETED, but the controller forgot that and made it {}", job, change->to),
             "a job's end was forgotten");
    }
  }

  void conclude(const Json& result) override {
    if (!reload_) return;
    for (const auto& [job, state] : states_) {
      if (result.at("jobs").contains(std::to_string(job))) continue;
      report(fmt::format("job {} was {}, but the controller has no record of it", job, state), "a job was forgotten");
    }
  }

 private:
  struct Reload {
    Time time;
    EventId origin;
  };

  void report(std::string text, std::string cause) const {
    if (!reload_) return;
    evidence_.findings.add(
        {"lost_job", std::move(text), std::move(cause), reload_->time, CommandId::none, reload_->origin});
  }

  Evidence evidence_;
  std::map<std::size_t, std::string_view> states_;  // the latest that any controller gave it
  std::optional<Reload> reload_;
};

}  // namespace

std::unique_ptr<Detector> detect_lost_jobs(const Evidence& evidence) { return std::make_unique<LostJobs>(evidence); }

}  // namespace launchsim
