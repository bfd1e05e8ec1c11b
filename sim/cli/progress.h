// A line on standard error that shows how far a long run has got, if a person is watching.
#pragma once

#include <chrono>
#include <string_view>

#include "models/core/event.h"

namespace launchsim::cli {

// Silent unless standard error is a terminal. It erases itself.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { erase(); }

  bool due() const;  // a few times a second, and not at all in a short run
  void show(std::string_view text);
  void erase();

 private:
  std::chrono::steady_clock::time_point next_;
  bool watched_;
  bool shown_ = false;
};

// A line on standard error, in place of any progress line.
void note_over_progress(std::string_view text);

class RunProgress final : public Observer {
 public:
  void observe(const Event& event) override;
  bool needs_reads() const override { return false; }

 private:
  ProgressLine line_;
  std::uint64_t events_heard_ = 0;
  std::uint64_t ranks_started_ = 0;
  std::uint64_t ranks_ended_ = 0;
};

}  // namespace launchsim::cli
