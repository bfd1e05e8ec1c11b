#include "models/orte/daemon/kill_sequence.h"

namespace launchsim::orte {

namespace {

// Ranks that die together raise one SIGCHLD.
constexpr Duration signals_merge_within = 1ms;

}  // namespace

void KillSequence::start(std::vector<ProcessId> victims, Callback done) {
  if (victims.empty()) return done();
  victims_ = std::move(victims);
  done_ = std::move(done);
  loop_.block();
  os_.after(vm_.costs().kill_setup, "kill ranks", [this] { send(Signal::cont); });
}

void KillSequence::interrupt() {
  if (sleep_ == TimerId::none || os_.now() < deaf_until_) return;
  deaf_until_ = os_.now() + signals_merge_within;
  os_.cancel(sleep_);
  sleep(whole_seconds(std::max(wakes_at_ - os_.now() - 1ns, 0ns)));
}

void KillSequence::send(Signal signal) {
  sleep_ = TimerId::none;
  deaf_until_ = {};
  for (const ProcessId victim : victims_) os_.signal(victim, signal);
  if (signal == Signal::kill) {
    victims_ = {};
    return loop_.unblock(std::exchange(done_, nullptr));
  }
  next_ = signal == Signal::cont ? Signal::term : Signal::kill;
  sleep(std::chrono::seconds(vm_.parameters().sigkill_timeout));
}

void KillSequence::sleep(Duration duration) {
  wakes_at_ = os_.now() + duration;
  sleep_ = os_.after(duration, "odls_base_sigkill_timeout", [this] { send(next_); });
}

}  // namespace launchsim::orte
