#include "sim/study/fuzz/generator.h"

#include <algorithm>

#include <fmt/core.h>

#include "models/core/quantity.h"
#include "sim/run/children.h"
#include "sim/study/fuzz/document.h"

namespace launchsim::study::fuzz {
namespace {

Value moment_of(const Occasion& occasion, const Aim& aim, const Hosts& hosts, bool count_on_host) {
  Value after = object_member("after", {});
  if (occasion.kind == Moment::Kind::state) put(after, text_member("lifecycle", occasion.lifecycle));
  const char* key = Moment::keys.at(index_of(occasion.kind));
  put(after,
      occasion.kind == Moment::Kind::fence ? number_member(key, occasion.fence) : text_member(key, occasion.name));
  if (count_on_host)
    put(after, text_member(occasion.kind == Moment::Kind::message ? "from" : "hosts", hosts[aim.host].name));
  const std::uint64_t count = count_on_host ? aim.count_on_host : aim.count;
  if (count > 1) put(after, number_member("count", static_cast<double>(count)));
  return after;
}

}  // namespace

Generator::Generator(const Subject& subject, std::uint64_t seed, std::size_t runs, unsigned jobs)
    : subject_(subject), seed_(seed), recipes_(recipes_for(subject)) {
  for (const auto& [key, occasion] : subject.healthy().sights.occasions) {
    known_.insert(key);
    healthy_occasions_.push_back(&occasion);
  }
  constexpr std::size_t generations = 4;
  const std::size_t each = std::min<std::size_t>(runs / 64, 256);
  for (std::size_t generation = 0; generation < generations; ++generation) scout(generation * each, each, jobs);
}

void Generator::scout(std::size_t first, std::size_t count, unsigned jobs) {
  const auto work = [&](std::size_t at) {
    return subject_.observe(subject_.source_of(trial(first + at)), Manner::searching, Detail::moments);
  };
  const auto take = [&](std::size_t at, const Outcome& outcome) {
    Observation seen = decode(outcome);
    Trial tried = trial(first + at);
    std::erase_if(tried.faults, [&](const Value& fault) { return !seen.fired(fault); });
    if (tried.faults.size() >= subject_.scenario().plan().fuzz.max_faults) return true;
    for (auto& [key, occasion] : seen.sights.occasions) {
      if (known_.insert(key).second) leads_.push_back({first + count, tried.faults, *tried.seed, std::move(occasion)});
    }
    return true;
  };
  run_in_children(count, jobs, work, take, can_run_scenario);
}

Trial Generator::trial(std::size_t run) const {
  Dice dice(seed_, fmt::format("run {}", run));
  std::vector<Recipe> swarm(1 + dice.below(4));
  for (Recipe& recipe : swarm) recipe = dice.pick(recipes_);

  Trial trial = subject_.untouched();
  trial.seed = 1 + dice.below(1'000'000);
  std::size_t count = 1 + dice.below(subject_.scenario().plan().fuzz.max_faults);
  // Each new moment is one lead, however many runs reach it, so the rare ones get as many runs as the common.
  const auto leads =
      static_cast<std::size_t>(std::ranges::upper_bound(leads_, run, {}, &Lead::known_from) - leads_.begin());
  const Lead* lead = leads > 0 && dice.one_in(2) ? &leads_[dice.below(leads)] : nullptr;
  if (lead != nullptr) {
    trial.faults = lead->faults;
    trial.seed = lead->seed;
    count = std::max(count, trial.faults.size() + 1);
  }
  while (trial.faults.size() < count) {
    const Occasion* occasion = lead != nullptr ? &std::exchange(lead, nullptr)->occasion : nullptr;
    if (occasion == nullptr && !healthy_occasions_.empty() && !dice.one_in(5)) occasion = dice.pick(healthy_occasions_);
    // Names key the random draws of a fault, so those of a lead keep theirs.
    std::size_t number = 1;
    const auto has_number = [&number](const Value& fault) {
      return fault.find("name")->text == fmt::format("fuzz{}", number);
    };
    const Value* own = trial.base.find("faults");
    while (std::ranges::any_of(trial.faults, has_number) ||
           (own != nullptr && std::ranges::any_of(own->items, has_number)))
      ++number;
    trial.faults.push_back(draw_fault(dice, dice.pick(swarm), occasion, number));
  }
  return trial;
}

Value Generator::draw_fault(Dice& dice, const Recipe& recipe, const Occasion* occasion, std::size_t number) const {
  Value fault =
      object_member("", {text_member("name", fmt::format("fuzz{}", number)), text_member("kind", recipe.kind)});
  Draft draft{subject_, dice, std::nullopt, fault};
  if (occasion == nullptr) {
    put(fault, text_member("at", format_duration(from_seconds(subject_.healthy().ended_s * dice.fraction()))));
  } else {
    const Aim aim = dice.pick(occasion->aims);
    put(fault, moment_of(*occasion, aim, subject_.scenario().hosts(), dice.one_in(2)));
    if (dice.one_in(4)) put(fault, text_member("delay", dice.among({"100us", "1ms", "100ms", "1s", "5s"})));
    draft.near = dice.among({aim.host, aim.peer});
  }
  recipe.fill(draft);
  return fault;
}

}  // namespace launchsim::study::fuzz
