// Decides whose turn is next, and when the run is over.
#pragma once

#include "sim/world/kernel.h"

namespace launchsim {

class RunLoop final : public Schedule {
 public:
  RunLoop(Kernel& kernel, const std::function<void(Time)>& on_stop) : kernel_(kernel), on_stop_(on_stop) {}

  Turn next_turn() override;
  void take_turn() override;
  void transfer_ended(std::uint64_t transfer, Time at) override { kernel_.fabric.transfer_ended(transfer, at); }

  Ending ending() const { return ending_; }

 private:
  enum class Stage { running, probing, over };

  bool anything_active() const;
  bool at_rest();
  Time run_ahead_limit() const;
  Turn turn_for_head() const;
  void stop();
  Turn turn_past_the_stop();

  Kernel& kernel_;
  const std::function<void(Time)>& on_stop_;
  Stage stage_ = Stage::running;
  Agenda::Head head_;
  bool stop_next_ = false;
  Time floor_{};  // no host is behind this
  Time patience_from_{-1};
  Time patient_until_{};
  Time activity_at_stop_{};
  bool active_at_stop_ = false;
  Ending ending_{};
};

}  // namespace launchsim
