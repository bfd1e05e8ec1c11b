// The simulated side of a real process. It carries bytes between the real socket and the simulated daemon, passes
// signals on, and ends with the real status. While any real process runs, simulated time follows the wall clock.
#pragma once

#include "models/core/context.h"
#include "sim/live/child.h"

namespace launchsim::live {

class LiveRank final : public Machine {
 public:
  LiveRank(Context& context, const Invocation& invocation, std::shared_ptr<const TaskGroup> group, Rank rank);
  ~LiveRank() override;

  void on_start() override;
  void on_bytes(ProcessId from, std::string_view bytes) override;
  void on_parent_exit() override;
  void on_signal(Signal signal) override;
  std::vector<Wait> waits() const override;

  // Passes on SIGSTOP, which a simulated process never sees.
  static Observer& stop_relay();

 private:
  class Stage;

  Environment environment() const;
  std::uint32_t local_rank() const;
  void wake();
  void poll();
  bool relay();
  void print_line();
  void set_running(bool running);

  const Invocation& invocation_;
  std::shared_ptr<const TaskGroup> group_;
  Rank rank_;
  ProcessId id_;
  std::unique_ptr<Child> child_;
  std::string unwritten_;
  std::string partial_line_;
  Time last_sign_of_life_{};
  bool awaiting_reply_ = false;
  bool running_ = false;
  bool polling_ = false;
};

}  // namespace launchsim::live
