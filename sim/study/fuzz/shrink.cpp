#include "sim/study/fuzz/shrink.h"

#include <algorithm>

#include "sim/formats/hostlist.h"
#include "sim/study/fuzz/document.h"
#include "sim/study/fuzz/recipes.h"
#include "sim/study/fuzz/resize.h"

namespace launchsim::study::fuzz {
namespace {

std::vector<Trial> with_fewer_faults(const Trial& trial) {
  std::vector<Trial> fewer(trial.faults.size(), trial);
  for (std::size_t at = 0; at < fewer.size(); ++at)
    fewer[at].faults.erase(fewer[at].faults.end() - 1 - static_cast<std::ptrdiff_t>(at));
  return fewer;
}

// A fault may be needed only because another waits for one of its consequences.
Trial at_fixed_times(Trial trial, const Observation& seen) {
  for (Value& fault : trial.faults) {
    const auto fired = seen.fired_s.find(fault.find("name")->text);
    if (fired == seen.fired_s.end() || !remove(fault, "after")) continue;
    remove(fault, "delay");
    fault.items.insert(fault.items.begin() + 2, number_member("at", fired->second));
  }
  return trial;
}

std::vector<Value> plainer_than(const Value& fault) {
  std::vector<Value> plainer;
  const auto without = [&](const char* key) {
    if (Value copy = fault; remove(copy, key)) plainer.push_back(std::move(copy));
  };
  if (fault.find("delay") == nullptr) without("after");
  for (const char* key : {"at", "delay", "duration", "peers", "direction", "from", "to", "times"}) without(key);
  for (const char* key : {"count", "hosts", "from"}) {
    Value copy = fault;
    if (Value* after = member_of(copy, "after"); after != nullptr && remove(*after, key))
      plainer.push_back(std::move(copy));
  }
  const auto with = [&](const std::string& key, std::string_view text) {
    put(plainer.emplace_back(fault), text_member(key, text));
  };
  for (const Value& member : fault.items) {
    if (member.key == "ranks" && member.text != "0") with(member.key, "0");
    if (const auto hosts = member.key == "hosts" ? expand_hostlist(member.text) : std::vector<std::string>{};
        hosts.size() > 1) {
      with(member.key, hosts.front());
      with(member.key, hosts.back());
    }
    const auto* const step = std::ranges::find(drawn_durations, member.text);
    if (step != drawn_durations.end() && step > drawn_durations.begin() + 2) with(member.key, step[-1]);
  }
  return plainer;
}

std::vector<Trial> with_plainer_values(const Trial& trial) {
  std::vector<Trial> plainer;
  if (trial.seed) plainer.emplace_back(trial).seed.reset();
  for (std::size_t at = 0; at < trial.faults.size(); ++at) {
    for (Value& fault : plainer_than(trial.faults[at])) plainer.emplace_back(trial).faults[at] = std::move(fault);
  }
  return plainer;
}

class Shrinker {
 public:
  Shrinker(const Subject& subject, Manner manner, Trial trial, const Signature& failure)
      : subject_(subject), bench_(subject, manner), best_(std::move(trial)), failure_(failure) {
    healthy_.emplace(one_line(best_.base), true);
  }

  Trial run() {
    while (drop_a_fault() || improve(smaller_clusters(best_)) || improve(with_plainer_values(best_))) continue;
    return std::move(best_);
  }

 private:
  // Some failures show only after a very long run, and one that breaks the simulator does not say how long it was.
  bool out_of_budget() const {
    constexpr std::size_t least_tries = 8;
    const std::size_t most_tries = failure_.kind == defect_kind ? 40 : 300;
    const bool long_runs = tried_.size() >= least_tries && events_ > 100'000 + 100 * subject_.healthy().events;
    return long_runs || tried_.size() >= most_tries;
  }

  bool drop_a_fault() {
    if (improve(with_fewer_faults(best_))) return true;
    return best_.faults.size() > 1 && improve(with_fewer_faults(at_fixed_times(best_, bench_.try_out(best_))));
  }

  bool improve(std::vector<Trial> candidates) {
    const auto found = std::ranges::find_if(candidates, [this](const Trial& each) { return fails_alike(each); });
    if (found != candidates.end()) best_ = std::move(*found);
    return found != candidates.end();
  }

  bool fails_alike(const Trial& trial) {
    if (out_of_budget() || !tried_.insert(one_line(trial.document())).second) return false;
    const Observation seen = bench_.try_out(trial);
    events_ += seen.events;
    if (seen.find(failure_) == nullptr) return false;
    // A fault that never fires would fail the scenario, so none may be left behind.
    const bool dropping = trial.faults.size() < best_.faults.size();
    const auto fired = [&seen](const Value& fault) { return seen.fired(fault); };
    return (dropping || std::ranges::all_of(trial.faults, fired)) && is_healthy(trial.base);
  }

  // A smaller cluster must not fail by itself, as it would if the job no longer fitted.
  bool is_healthy(const Value& base) {
    const auto [known, is_new] = healthy_.emplace(one_line(base), false);
    if (!is_new) return known->second;
    const Observation seen = bench_.try_out({base});
    return known->second = seen.commands == subject_.healthy().commands &&
                           seen.failures.size() <= subject_.healthy().failures.size();
  }

  const Subject& subject_;
  Bench bench_;
  Trial best_;
  const Signature& failure_;
  std::set<std::string> tried_;
  std::uint64_t events_ = 0;
  std::map<std::string, bool> healthy_;
};

}  // namespace

Witness shrink(const Subject& subject, const std::vector<Trial>& trials, const Signature& failure) {
  Witness shrunk(subject, Shrinker(subject, Manner::searching, trials.front(), failure).run());
  if (shrunk.seen.find(failure) != nullptr) return shrunk;
  // The search's shortcuts have decided a race the other way.
  for (const Trial& trial : trials) {
    if (Witness(subject, trial).seen.find(failure) == nullptr) continue;
    return {subject, Shrinker(subject, Manner::as_run, trial, failure).run()};
  }
  return shrunk;
}

}  // namespace launchsim::study::fuzz
