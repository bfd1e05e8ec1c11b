#include "models/slurm/slurmd/node_daemon.h"

#include <algorithm>

namespace launchsim::slurm {

const std::vector<std::shared_ptr<StepSocket>>& NodeDaemon::live_steps() {
  std::erase_if(spool.steps, [this](const auto& step) { return !os.alive(step->process); });
  return spool.steps;
}

StepSocket* NodeDaemon::find_step(StepId id) {
  for (const auto& step : live_steps()) {
    if (step->id == id) return step.get();
  }
  return nullptr;
}

std::vector<StepSocket*> NodeDaemon::steps_of(JobId job) {
  std::vector<StepSocket*> steps;
  for (const auto& step : live_steps()) {
    if (step->id.job == job) steps.push_back(step.get());
  }
  return steps;
}

bool NodeDaemon::is_launching(JobId job) {
  return awaiting_prolog.contains(job) || std::ranges::any_of(steps_of(job), [this](const StepSocket* step) {
           return starting_steps.contains(step->process);
         });
}

void NodeDaemon::after_launches(JobId job, const Callback& then) {
  const Callback look_again = [=, this] { after_launches(job, then); };
  if (const auto prolog = awaiting_prolog.find(job); prolog != awaiting_prolog.end())
    return prolog->second.push_back(look_again);
  for (const StepSocket* step : steps_of(job)) {
    const auto starting = starting_steps.find(step->process);
    if (starting == starting_steps.end()) continue;
    starting->second = [respond = starting->second, look_again](Error error) {
      respond(error);
      look_again();
    };
    return;
  }
  then();
}

void NodeDaemon::send_registration(Error status, OnAnswer done) {
  os.after(site.costs.registration, "take stock", [this, status, done = std::move(done)] {
    msg::Registration registration{whole_seconds(os.boot_time()), {}, status};
    for (const auto& step : live_steps()) registration.steps.push_back(step->id);
    controller.call(std::move(registration), done);
  });
}

void NodeDaemon::run_script(Operation script, const std::function<void(bool)>& done) {
  const bool prolog = script == Operation::prolog;
  Duration takes = prolog ? site.costs.prolog : site.costs.epilog;
  bool succeeds = true;
  if (const auto mishap = os.attempt(script, os.host())) {
    succeeds = mishap->kind == Mishap::Kind::slow;
    takes = mishap->kind == Mishap::Kind::hang ? never : takes + mishap->takes;
  }
  if (takes > config.prolog_epilog_timeout) {
    takes = config.prolog_epilog_timeout;
    succeeds = false;
  }
  if (takes < never) os.after(takes, prolog ? "Prolog" : "Epilog", [done, succeeds] { done(succeeds); });
}

}  // namespace launchsim::slurm
