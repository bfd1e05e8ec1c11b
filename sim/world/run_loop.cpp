#include "sim/world/run_loop.h"

#include <algorithm>

namespace launchsim {
namespace {

// A model that kept itself busy for ever would otherwise keep the tool with it.
constexpr Time longest_run = 24h * 365 * 50;

}  // namespace

Turn RunLoop::next_turn() {
  if (stage_ == Stage::over) return {};
  kernel_.timeline.agenda.peek(run_ahead_limit(), head_);

  if (stage_ == Stage::probing) return turn_past_the_stop();

  const auto& until = kernel_.settings.until;
  const Time last_moment = until.value_or(longest_run);
  stop_next_ = true;
  if (kernel_.stop_asked) {
    ending_ = {std::max(floor_, kernel_.timeline.last_activity), false};
    return Turn{floor_, Turn::Seat::director, nullptr};
  }
  if ((!until || kernel_.settings.shortcuts.skip_idle_ending) && at_rest()) {
    ending_ = {until.value_or(kernel_.timeline.last_activity), true};
    kernel_.skipped_idle_ending = until && head_.work != nullptr && head_.at <= *until;
    return Turn{floor_, Turn::Seat::director, nullptr};
  }
  if (head_.work == nullptr || head_.at > last_moment) {
    ending_ = {last_moment, false};
    return Turn{last_moment, Turn::Seat::director, nullptr};
  }
  stop_next_ = false;
  return turn_for_head();
}

Turn RunLoop::turn_past_the_stop() {
  const bool stirred = active_at_stop_ || kernel_.timeline.last_activity > activity_at_stop_;
  const bool rests = at_rest();
  const bool seen_enough = kernel_.look_ahead.turns == 0 || kernel_.stop_asked;
  if (!rests && !(stirred && seen_enough)) {
    if (stirred) --kernel_.look_ahead.turns;
    return turn_for_head();
  }
  ending_.at_rest = !stirred;
  ending_.rests_later = rests && stirred;
  stage_ = Stage::over;
  return {};
}

void RunLoop::take_turn() {
  if (std::exchange(stop_next_, false)) return stop();
  if (head_.work == nullptr) return;
  if (head_.ahead) {
    kernel_.ran_ahead = true;
  } else {
    floor_ = head_.at;
  }
  kernel_.timeline.agenda.take();
  kernel_.perform(head_.slot, head_.at);
}

void RunLoop::stop() {
  kernel_.timeline.now = ending_.at;
  on_stop_(ending_.at);
  kernel_.timeline.dismiss_observers();
  activity_at_stop_ = kernel_.timeline.last_activity;
  active_at_stop_ = anything_active() || kernel_.stop_asked;
  for (Observer* observer : kernel_.look_ahead.observers) kernel_.timeline.observe(*observer);
  stage_ = ending_.at_rest ? Stage::over : Stage::probing;
}

bool RunLoop::anything_active() const {
  return kernel_.timeline.agenda.active() > 0 || kernel_.fabric.active_transfers() > 0;
}

bool RunLoop::at_rest() {
  if (anything_active()) return false;
  if (head_.work == nullptr) return !kernel_.fabric.transfers_in_flight();
  const Time last_activity = kernel_.timeline.last_activity;
  if (std::exchange(patience_from_, last_activity) != last_activity) {
    patient_until_ = last_activity + kernel_.longest_patience();
  }
  return head_.at > patient_until_;
}

Time RunLoop::run_ahead_limit() const {
  const Duration lookahead = kernel_.settings.shortcuts.rank_lookahead;
  if (lookahead == 0ns) return Time::min();
  const Timeline& timeline = kernel_.timeline;
  return std::min({floor_ + lookahead, timeline.agenda.earliest_in(timeline.director_lane) - 1ns,
                   kernel_.settings.until.value_or(never)});
}

Turn RunLoop::turn_for_head() const {
  // Only transfers are left, and the backend reports the first of them before this time comes.
  if (head_.work == nullptr) return {longest_run, Turn::Seat::anyone, nullptr};
  const Time at = head_.ahead ? floor_ : head_.at;
  if (head_.lane == kernel_.timeline.director_lane) return {at, Turn::Seat::director, nullptr};
  const Process* runner = kernel_.runner_of(*head_.work, head_.at);
  return runner != nullptr ? Turn{at, Turn::Seat::process, &runner->info} : Turn{at, Turn::Seat::anyone, nullptr};
}

}  // namespace launchsim
