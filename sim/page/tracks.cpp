#include "sim/page/tracks.h"

#include <algorithm>

#include <fmt/core.h>

#include "models/core/overloaded.h"
#include "sim/checks/process_group.h"

namespace launchsim::page {

std::optional<Time> Track::forgotten_at() const {
  if (keeper == nullptr || keeper->changes.empty() || keeper->changes.back().tone < Tone::ended) return std::nullopt;
  return keeper->changes.back().time;
}

void Tracks::observe(const Event& event) {
  if (event.process == nullptr) return;
  Track& own = track_of(*event.process);
  std::visit(Overloaded{
                 [&](fact::Started) { change(own, event, own.rank ? "started" : "running"); },
                 [&](const fact::Exited& exited) {
                   const bool failed = exited.lost_with_host || exited.status.raw != 0;
                   change(own, event, describe_exit(exited), failed ? Tone::failed : Tone::ended);
                 },
                 [&](const fact::Signalled& sent) { signal(own, event, sent.signal); },
                 [&](const fact::Marked& marked) { change(own, event, fmt::format("past {}", marked.mark)); },
                 [&](const fact::PhaseReached& reached) {
                   if (own.rank) change(own, event, reached.phase == Phase::wire_up ? "wiring up" : "wired up");
                 },
                 [&](const fact::Transition& step) {
                   Track& subject = track_of(event, step);
                   subject.keeper = &own;
                   change(subject, event, step.to);
                 },
                 [](const auto&) {},
             },
             event.fact);
}

void Tracks::change(Track& track, const Event& event, std::string_view state, Tone tone) {
  track.changes.push_back({event.time, event.id, labels_.of(state), tone});
}

void Tracks::signal(Track& track, const Event& event, Signal signal) {
  if (track.changes.empty()) return;
  const bool stopped = track.changes.back().tone == Tone::stopped;
  if (signal == Signal::stop && !stopped) change(track, event, "stopped", Tone::stopped);
  if (signal == Signal::cont && stopped) change(track, event, labels_[track.changes.rbegin()[1].state]);
}

Track& Tracks::track_of(const ProcessInfo& process) {
  if (index_of(process.id) >= of_process_.size()) of_process_.resize(index_of(process.id) + 1);
  Track*& track = of_process_[index_of(process.id)];
  if (track != nullptr) return *track;
  track = &tracks_.emplace_back(Track{process.host, labels_.of(process.name)});
  if (process.role == Role::rank) track->rank = process.rank;
  return *track;
}

Track& Tracks::track_of(const Event& event, const fact::Transition& transition) {
  const HostId host = hosts_.find(transition.subject).value_or(event.process->host);
  const Label name = labels_.of(transition.lifecycle);
  Track*& track = of_subject_[{host, name, std::string(transition.subject)}];
  if (track == nullptr) track = &tracks_.emplace_back(Track{host, name});
  return *track;
}

}  // namespace launchsim::page
