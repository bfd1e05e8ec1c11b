// never_settles: daemons go round and round, as with a node that is set DOWN and comes back for ever.
#include <unordered_map>

#include <fmt/core.h>
#include <xxhash.h>

#include "models/core/quantity.h"
#include "sim/checks/detector.h"

namespace launchsim {
namespace {

// An epoch lasts from one sign of progress to the next. The run is stopped once a daemon has done the same thing this
// often in an epoch, unless a timer has been pending since half way there.
constexpr std::uint32_t most_repeats = 20;
// A daemon that cannot keep up with its requests repeats nothing but the passing of time. Twenty of these outlast
// Slurm's longest timeout.
constexpr Duration tick = 1h;

class Restlessness final : public Detector {
 public:
  explicit Restlessness(const Evidence& evidence) : evidence_(evidence) {}

  void observe(const Event& event) override {
    if (stopped_ || !evidence_.findings.any_fault()) return;
    if (event.process == nullptr || is_progress(event)) return begin_epoch(event);
    if (event.time >= next_tick_) {
      next_tick_ = event.time + tick;
      count(event, "daemons stay busy and nothing changes");
    }
    if (event.process->command != CommandId::none) return;
    if (const auto* noted = std::get_if<fact::Noted>(&event.fact)) count(event, std::string(noted->text));
    if (const auto* change = std::get_if<fact::Transition>(&event.fact)) {
      count(event,
            fmt::format("{} {} goes from {} to {}", change->lifecycle, change->subject, change->from, change->to));
    }
  }

 private:
  struct Repeats {
    EventId epoch = 0;
    std::uint32_t count = 0;
    Time first{};
    EventId half_way = 0;
  };

  // A program or script that has been there for a while takes its next step.
  bool is_progress(const Event& event) const {
    const ProcessInfo& process = *event.process;
    if (std::holds_alternative<fact::TimerFired>(event.fact)) return process.role == Role::rank && process.id <= elder_;
    if (!std::holds_alternative<fact::Started>(event.fact) || process.parent > elder_) return false;
    const ProcessInfo* parent = evidence_.world.find(process.parent);
    return parent != nullptr ? parent->command != CommandId::none : process.role == Role::command;
  }

  void begin_epoch(const Event& event) {
    epoch_ = event.id;
    elder_ = evidence_.world.newest_process();
  }

  void count(const Event& event, const std::string& what) {
    const auto [known, is_new] = repeats_.try_emplace(XXH3_64bits(what.data(), what.size()));
    if (is_new) return begin_epoch(event);
    Repeats& repeats = known->second;
    if (repeats.epoch != epoch_) repeats = {epoch_, 0, event.time};
    if (++repeats.count % most_repeats == most_repeats / 2) {
      repeats.half_way = event.id;
      elder_ = evidence_.world.newest_process();
    }
    if (repeats.count % most_repeats != 0 || evidence_.world.has_work_older_than(repeats.half_way)) return;
    const std::string text = fmt::format("the cluster never comes to rest, so the run was stopped: {}, for {} so far",
                                         what, format_duration(event.time - repeats.first));
    evidence_.findings.add({"never_settles", text, without_numbers(what), event.time, CommandId::none, event.origin});
    evidence_.world.stop();
    stopped_ = true;
  }

  Evidence evidence_;
  std::unordered_map<std::uint64_t, Repeats> repeats_;
  EventId epoch_ = 0;
  ProcessId elder_ = ProcessId::none;  // the newest process when the epoch began, or half way through it
  Time next_tick_{};
  bool stopped_ = false;
};

}  // namespace

std::unique_ptr<Detector> detect_restlessness(const Evidence& evidence) {
  return std::make_unique<Restlessness>(evidence);
}

}  // namespace launchsim
