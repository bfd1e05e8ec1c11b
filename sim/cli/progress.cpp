#include "sim/cli/progress.h"

#include <utility>

#include <fmt/core.h>
#include <unistd.h>

namespace launchsim::cli {
namespace {

constexpr std::string_view erase_line = "\r\033[K";

}  // namespace

ProgressLine::ProgressLine() : next_(std::chrono::steady_clock::now() + 500ms), watched_(isatty(STDERR_FILENO) == 1) {}

bool ProgressLine::due() const { return watched_ && std::chrono::steady_clock::now() >= next_; }

void ProgressLine::show(std::string_view text) {
  fmt::print(stderr, "{}{}", erase_line, text);
  shown_ = true;
  next_ = std::chrono::steady_clock::now() + 200ms;
}

void ProgressLine::erase() {
  if (std::exchange(shown_, false)) fmt::print(stderr, "{}", erase_line);
}

void note_over_progress(std::string_view text) {
  fmt::print(stderr, "{}{}\n", isatty(STDERR_FILENO) == 1 ? erase_line : "", text);
}

void RunProgress::observe(const Event& event) {
  constexpr EventId events_between_looks = 4096;
  if (std::holds_alternative<fact::Started>(event.fact) && event.process->role == Role::rank) ++ranks_started_;
  if (std::holds_alternative<fact::Exited>(event.fact) && event.process->role == Role::rank) ++ranks_ended_;
  if (++events_heard_ % events_between_looks != 0 || !line_.due()) return;
  line_.show(fmt::format("{:.3f}s simulated, {} ranks started, {} ended, {} events", to_seconds(event.time),
                         ranks_started_, ranks_ended_, event.id));
}

}  // namespace launchsim::cli
