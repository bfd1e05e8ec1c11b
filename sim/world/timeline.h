// The present moment of a run: the clock, why the current work is happening, and the event stream that it adds to.
#pragma once

#include <vector>

#include "sim/world/agenda.h"

namespace launchsim {

class Timeline {
 public:
  explicit Timeline(std::size_t hosts) : agenda(hosts + 1), director_lane(static_cast<Agenda::Lane>(hosts)) {}

  void observe(Observer& observer) { observers_.push_back(&observer); }
  void dismiss_observers() { observers_.clear(); }

  // Later effects of the current work have this event as their cause.
  void record(const ProcessInfo* process, const Fact& fact);
  // The same for an effect that leads somewhere else, such as a send: only what is given the result descends from it.
  Lineage record_branch(const ProcessInfo* process, const Fact& fact);

  // Work that is never due is dropped.
  TimerId post(Agenda::Lane lane, Time at, Work&& work) {
    return at >= never ? TimerId::none : agenda.schedule(lane, at, agenda.store(std::move(work)));
  }
  TimerId post(HostId host, Time at, Work&& work) { return post(static_cast<Agenda::Lane>(host), at, std::move(work)); }
  void chore(HostId host, Time at, Callback callback) { post(host, at, {input::Chore{std::move(callback)}, lineage}); }

  // The current work is more than idle housekeeping.
  void mark_active() {
    lineage.idle = false;
    last_activity = std::max(last_activity, now);
  }

  Agenda agenda;
  const Agenda::Lane director_lane;
  Time now{};  // of the current work, which moves on as its process spends CPU time
  Lineage lineage;
  Time last_activity{};

 private:
  std::vector<Observer*> observers_;
  EventId last_event_ = 0;
};

}  // namespace launchsim
