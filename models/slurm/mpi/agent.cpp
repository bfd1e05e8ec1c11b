#include "models/slurm/mpi/agent.h"

namespace launchsim::slurm {

void Agent::unblock(Callback step) {
  blocked_ = false;
  steps_.push_front(std::move(step));
  if (!running_) run();
}

void Agent::run() {
  running_ = true;
  while (!blocked_ && !(steps_.empty() && inputs_.empty())) {
    std::list<Callback>& queue = steps_.empty() ? inputs_ : steps_;
    const Callback next = std::move(queue.front());
    queue.pop_front();
    next();
  }
  running_ = false;
  settled_();
}

}  // namespace launchsim::slurm
