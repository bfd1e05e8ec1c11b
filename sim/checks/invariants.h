// Rules that no launcher may break. They guard the simulator's own models, and throw Defect.
#pragma once

#include <memory>
#include <vector>

#include "models/core/event.h"

namespace launchsim {

inline ProcessId recorder_of(const Event& event) {
  return event.process != nullptr ? event.process->id : ProcessId::none;
}

std::unique_ptr<Observer> check_cpus_held_once();
std::unique_ptr<Observer> check_tasks_launched_once();
std::unique_ptr<Observer> check_jobs_ended_once();

// All of the above, shown only the events that concern them.
class Invariants final : public Observer {
 public:
  Invariants();
  void observe(const Event& event) override;
  bool needs_reads() const override { return false; }

 private:
  std::vector<std::unique_ptr<Observer>> checks_;
};

}  // namespace launchsim
