#include "sim/run/cues.h"

#include <algorithm>

#include "models/core/overloaded.h"

namespace launchsim {
namespace {

bool fits(const Moment& moment, const Event& event, std::uint32_t fence) {
  if (moment.fence != fence || !moment.hosts.contains(event.process->host)) return false;
  if (const auto* sent = std::get_if<fact::Sent>(&event.fact)) return moment.to.contains(sent->to);
  const auto* transition = std::get_if<fact::Transition>(&event.fact);
  return transition == nullptr || (transition->lifecycle == moment.lifecycle &&
                                   (moment.subject.empty() || transition->subject == moment.subject));
}

}  // namespace

std::optional<MomentSpotter::Sighting> MomentSpotter::spot(const Event& event) {
  using enum Moment::Kind;
  using Seen = std::optional<Sighting>;
  return std::visit(Overloaded{
                        [](const fact::Marked& marked) {
                          return Seen({mark, marked.mark});
                        },
                        [](const fact::Sent& sent) {
                          return Seen({message, sent.message});
                        },
                        [](const fact::Transition& transition) {
                          return Seen({state, transition.to});
                        },
                        [&](fact::FenceEntered) {
                          return Seen({fence, {}, ++fences_[event.process->id]});
                        },
                        [&](fact::Started) {
                          return Seen({started, event.process->name});
                        },
                        [&](const fact::Exited&) {
                          return Seen({exited, event.process->name});
                        },
                        [](const auto&) { return Seen(); },
                    },
                    event.fact);
}

void Cues::arrange(const Trigger& trigger, Callback action) {
  if (!trigger.after) return world_.at(trigger.at.value_or(0s), std::move(action));
  const Moment& moment = *trigger.after;
  std::vector<Watch>& watches = watches_[{moment.kind, moment.name}];
  auto watch = std::ranges::find_if(watches, [&](const Watch& each) { return *each.moment == moment; });
  if (watch == watches.end()) watch = watches.insert(watch, {&moment});
  watch->cues[trigger.count].push_back({trigger.delay.value_or(0s), std::move(action)});
  ++waiting_;
  if (moment.kind == Moment::Kind::message) world_.count_messages(++waiting_for_messages_ > 0);
}

void Cues::observe(const Event& event) {
  if (waiting_ == 0) return;
  const auto sighting = spotter_.spot(event);
  const auto awaited = sighting ? watches_.find({sighting->kind, sighting->name}) : watches_.end();
  if (!sighting || awaited == watches_.end()) return;
  for (Watch& watch : awaited->second) {
    if (!fits(*watch.moment, event, sighting->fence)) continue;
    const auto due = watch.cues.extract(++watch.seen);
    if (!due) continue;
    waiting_ -= due.mapped().size();
    if (sighting->kind == Moment::Kind::message)
      world_.count_messages((waiting_for_messages_ -= due.mapped().size()) > 0);
    for (Cue& cue : due.mapped()) world_.at(event.time + cue.delay, std::move(cue.action));
  }
}

}  // namespace launchsim
