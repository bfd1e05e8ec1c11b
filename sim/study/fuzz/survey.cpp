#include "sim/study/fuzz/survey.h"

#include <algorithm>

#include <fmt/core.h>

#include "models/core/distinct.h"

namespace launchsim::study::fuzz {
namespace {

bool is_among(std::string_view name, const std::vector<std::string_view>& names) {
  return std::ranges::find(names, name) != names.end();
}

}  // namespace

TransitionIndex::TransitionIndex(const std::vector<const LifecycleTable*>& tables) {
  for (const LifecycleTable* table : tables) {
    for (const auto& [from, cause, to] : table->rows) {
      if (from != to) rows_.push_back({table->name, table->states[from], table->causes[cause], table->states[to]});
    }
  }
  make_distinct(rows_);
}

std::optional<std::uint32_t> TransitionIndex::number_of(const fact::Transition& transition) const {
  const Row row{transition.lifecycle, transition.from, transition.cause, transition.to};
  const auto found = std::lower_bound(rows_.begin(), rows_.end(), row);
  if (found == rows_.end() || *found != row) return std::nullopt;
  return static_cast<std::uint32_t>(found - rows_.begin());
}

void Survey::observe(const Event& event) {
  if (event.id > most_events_) throw Defect("the run does not end");
  if (const auto* transition = std::get_if<fact::Transition>(&event.fact)) {
    if (const auto number = index_.number_of(*transition)) transitions_.insert(*number);
  }
  if (detail_ == Detail::transitions) return;
  if (std::holds_alternative<fact::Started>(event.fact)) note_process(*event.process);
  if (const auto sighting = spotter_.spot(event); sighting && can_be_named(*sighting, event))
    note_moment(*sighting, event);
}

void Survey::note_process(const ProcessInfo& process) {
  if (process.role == Role::rank && process.command != CommandId::none) {
    Rank& ranks = sights_.ranks[scenario_.command_name(process.command)];
    ranks = std::max(ranks, process.rank + 1);
  } else if (is_among(process.name, scenario_.names().daemons)) {
    sights_.daemons[std::string(process.name)].insert(process.host);
  }
}

bool Survey::can_be_named(const MomentSpotter::Sighting& sighting, const Event& event) const {
  const Nameable& names = scenario_.names();
  if (const auto* transition = std::get_if<fact::Transition>(&event.fact))
    return index_.number_of(*transition).has_value();
  if (sighting.kind == Moment::Kind::message) return is_among(sighting.name, names.messages);
  if (sighting.kind == Moment::Kind::mark || sighting.kind == Moment::Kind::fence) return true;
  return is_among(sighting.name, names.daemons) || is_among(sighting.name, names.command_words) ||
         is_among(sighting.name, names.programs);
}

void Survey::note_moment(const MomentSpotter::Sighting& sighting, const Event& event) {
  constexpr std::size_t most_aims = 16;
  const auto* transition = std::get_if<fact::Transition>(&event.fact);
  const std::string_view lifecycle = transition != nullptr ? transition->lifecycle : "";
  std::string key = fmt::format("{} {} {} {}", index_of(sighting.kind), lifecycle, sighting.name, sighting.fence);
  Tally& tally = tallies_[key];
  const HostId host = event.process->host;
  Aim aim{++tally.count, ++tally.on_host[host], host, host};
  if (const auto* sent = std::get_if<fact::Sent>(&event.fact)) aim.peer = sent->to;
  if (transition != nullptr) {
    aim.peer = scenario_.hosts().find(transition->subject).value_or(host);
    key.append(" from ").append(transition->from);
  }

  Occasion& occasion = sights_.occasions[key];
  if (occasion.aims.empty())
    occasion = {sighting.kind, std::string(sighting.name), std::string(lifecycle), sighting.fence};
  Sample& sample = samples_[key];
  sample.last = aim;
  if (sample.seen++ % sample.stride != 0) return;
  occasion.aims.push_back(aim);
  if (occasion.aims.size() < most_aims) return;
  for (std::size_t kept = 0; kept < most_aims / 2; ++kept) occasion.aims[kept] = occasion.aims[2 * kept];
  occasion.aims.resize(most_aims / 2);
  sample.stride *= 2;
}

Sights Survey::take() {
  for (auto& [key, occasion] : sights_.occasions) {
    const Aim& last = samples_[key].last;
    if (occasion.aims.back().count != last.count) occasion.aims.push_back(last);
  }
  sights_.transitions.assign(transitions_.begin(), transitions_.end());
  return std::move(sights_);
}

}  // namespace launchsim::study::fuzz
