// A plugin's thread in slurmstepd, whose sends block. While one does, what it would do next waits, and so do its
// inputs.
#pragma once

#include <list>

#include "models/core/context.h"

namespace launchsim::slurm {

class Agent {
 public:
  // `settled` is called whenever it has nothing more that it can do.
  explicit Agent(Callback settled = [] {}) : settled_(std::move(settled)) {}

  // Handles an input, and then what that has queued with `then`.
  template <class Input>
  void handle(Input&& input) {
    if (running_ || blocked_) {
      inputs_.emplace_back(std::forward<Input>(input));
      return;
    }
    running_ = true;
    input();
    run();
  }
  // Queues a step of the input in hand.
  void then(Callback step) { steps_.push_back(std::move(step)); }

  // From a step.
  void block() { blocked_ = true; }
  // Goes on with `step`.
  void unblock(Callback step);
  bool blocked() const { return blocked_; }

 private:
  void run();

  Callback settled_;
  std::list<Callback> steps_;
  std::list<Callback> inputs_;
  bool running_ = false;
  bool blocked_ = false;
};

}  // namespace launchsim::slurm
