// A process that follows a list of steps.
#pragma once

#include <span>

#include "models/rank/file_system.h"
#include "models/rank/library.h"
#include "models/rank/mpi_barrier.h"
#include "models/rank/work.h"

namespace launchsim::rank {

// Told to a rank from outside any process: take this step, which ends the rank, in place of the rest of the program.
// An abort waits for a library call that is under way to return.
struct Order final : Payload {
  explicit Order(const Step& last) : step(last) {}
  std::string_view name() const override { return step.text; }
  Bytes size() const override { return 0; }
  const Step& step;  // outlives the run
};

class ScriptedRank final : public Machine {
 public:
  ScriptedRank(Context& context, std::shared_ptr<const TaskGroup> group, Rank rank, std::span<const Step> steps,
               const Costs& costs, Checkpoints& checkpoints)
      : Machine(context),
        group_(std::move(group)),
        steps_(steps),
        costs_(costs),
        checkpoints_(checkpoints),
        rank_(rank) {}

  void on_start() override { run(); }
  void on_bytes(ProcessId from, std::string_view bytes) override;
  void on_told(ProcessId from, const Message& message) override;
  void on_parent_exit() override;
  void on_signal(Signal signal) override;
  std::vector<Wait> waits() const override;

 private:
  Caller caller() const { return {os(), *group_, rank_, current_step(), costs_}; }
  const Step& current_step() const { return obeying_ ? *order_ : steps_[current_]; }
  bool applies(const Step& step) const { return !step.first_attempt_only || group_->attempt == 0; }

  void run();
  void obey();
  void resume(Progress progress);
  bool conclude(Progress progress);
  Progress perform(const Step& step);
  Progress call_library(const Step& step);
  Progress after_library(Progress progress);
  Progress raise(Signal signal);
  const Step* disposition_of(Signal signal) const;
  void exit_with(int code);

  std::shared_ptr<const TaskGroup> group_;
  std::span<const Step> steps_;
  const Costs& costs_;
  Checkpoints& checkpoints_;
  std::unique_ptr<Library> library_;
  std::unique_ptr<MpiBarrier> barrier_;
  const Step* order_ = nullptr;
  std::unique_ptr<ProgramLoad> load_;
  Rank rank_;
  std::uint32_t current_ = 0;
  bool in_library_ = false;
  bool obeying_ = false;
  bool failed_ = false;
  bool wired_up_ = false;
};

}  // namespace launchsim::rank
