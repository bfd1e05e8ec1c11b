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
// What many nodes do within this time counts once.
constexpr Duration same_occasion = 1min;

class Restlessness final : public Detector {
 public:
  explicit Restlessness(const Evidence& evidence) : evidence_(evidence) {}

  void observe(const Event& event) override {
    if (stopped_ || !evidence_.findings.any_fault()) return;
    if (event.process == nullptr || std::holds_alternative<fact::Checkpointed>(event.fact)) era_ = event.id;
    if (event.process == nullptr || is_progress(event)) return begin_epoch(event);
    if (event.time >= next_tick_) {
      next_tick_ = event.time + tick;
      count(event, "daemons stay busy and nothing changes");
    }
    if (event.process->command != CommandId::none) return;
    if (const auto* noted = std::get_if<fact::Noted>(&event.fact)) {
      count(event, noted->text, without_numbers(noted->text));
    } else if (const auto* change = std::get_if<fact::Transition>(&event.fact)) {
      count_transition(event, *change);
    }
  }

 private:
  struct Repeats {
    EventId since = 0;
    std::uint32_t count = 0;
    Time first{};
    EventId half_way = 0;
    Time last{};
  };
  using Tallies = std::unordered_map<std::uint64_t, Repeats>;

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

  static std::uint64_t hash_of(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

  static Repeats& repeat(Repeats& repeats, EventId since, const Event& event) {
    if (repeats.since != since) repeats = {since, 0, event.time};
    repeats.last = event.time;
    if (++repeats.count % most_repeats == most_repeats / 2) repeats.half_way = event.id;
    return repeats;
  }

  void count_transition(const Event& event, const fact::Transition& change) {
    const auto said_of = [&change](std::string_view subject) {
      return fmt::format("{} {} goes from {} to {}", change.lifecycle, subject, change.from, change.to);
    };
    const std::string what = said_of(change.subject);
    if (evidence_.catalog.hosts().find(change.subject)) return count(event, what, said_of("N"));
    count(event, what);
    // Each attempt of a job that is requeued for ever makes progress of its own.
    if (const Repeats& ever = repeat(in_era_[hash_of(what)], era_, event); ever.count > most_repeats)
      judge(event, what, ever);
  }

  // `sort` is the same for all nodes. Among thousands, each may seldom repeat itself while they never all rest.
  void count(const Event& event, std::string_view what, std::string_view sort = {}) {
    if (sort.empty()) sort = what;
    const auto [known, is_new] = by_sort_.try_emplace(hash_of(sort));
    if (is_new) return begin_epoch(event);
    const Repeats& same = repeat(in_epoch_[hash_of(what)], epoch_, event);
    if (same.half_way == event.id) elder_ = evidence_.world.newest_process();
    judge(event, what, same);
    if (event.time < known->second.last + same_occasion) return;
    const Repeats& alike = repeat(known->second, epoch_, event);
    if (event.time - alike.first > 2 * evidence_.world.patience()) judge(event, what, alike);
  }

  void judge(const Event& event, std::string_view what, const Repeats& repeats) {
    if (stopped_ || repeats.count % most_repeats != 0 || evidence_.world.has_work_older_than(repeats.half_way)) return;
    const std::string text = fmt::format("the cluster never comes to rest, so the run was stopped: {}, for {} so far",
                                         what, format_duration(event.time - repeats.first));
    evidence_.findings.add({"never_settles", text, without_numbers(what), event.time, CommandId::none, event.origin});
    evidence_.world.stop();
    stopped_ = true;
  }

  Evidence evidence_;
  Tallies in_epoch_;
  Tallies by_sort_;
  Tallies in_era_;
  EventId epoch_ = 0;
  EventId era_ = 0;                    // began with the last fault or checkpoint
  ProcessId elder_ = ProcessId::none;  // the newest process when the epoch began, or half way through it
  Time next_tick_{};
  bool stopped_ = false;
};

}  // namespace

std::unique_ptr<Detector> detect_restlessness(const Evidence& evidence) {
  return std::make_unique<Restlessness>(evidence);
}

}  // namespace launchsim
