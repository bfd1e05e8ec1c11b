// The present moment of a run: the clock, why the current work is happening, and the event stream that it adds to.
#pragma once

#include <vector>

#include "sim/world/agenda.h"

namespace launchsim {

class Timeline {
 public:
  explicit Timeline(std::size_t hosts) : agenda(hosts + 1), director_lane(static_cast<Agenda::Lane>(hosts)) {}

  void observe(Observer& observer);
  void dismiss_observers();

  // Later effects of the current work have this event as their cause.
  void record(const ProcessInfo* process, const Fact& fact);
  // The same for an effect that leads somewhere else, such as a send: only what is given the result descends from it.
  Lineage record_branch(const ProcessInfo* process, const Fact& fact);

  // `work` is as for Agenda::store. Work that is never due is dropped.
  template <class Lane, class... Parts>
  TimerId post(Lane lane, Time at, Parts&&... work) {
    if (at >= never) return TimerId::none;
    return agenda.schedule(static_cast<Agenda::Lane>(lane), at, agenda.store(std::forward<Parts>(work)...));
  }
  void chore(HostId host, Time at, Callback callback) { post(host, at, input::Chore{std::move(callback)}, lineage); }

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
  std::vector<Observer*> observers_of_reads_;
  EventId last_event_ = 0;
};

}  // namespace launchsim
