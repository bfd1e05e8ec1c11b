#include "models/rank/program.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "models/core/errors.h"
#include "models/core/text.h"
#include "models/rank/scripted_rank.h"

namespace launchsim::rank {
namespace {

constexpr std::string_view other_ranks = "*";

// A real program that called a library before its init, or after its finalize, would be in error.
void check_call_order(std::span<const Step> steps, bool first_attempt) {
  enum class Session { unopened, bare, mpi, closed } session = Session::unopened;
  for (const Step& step : steps) {
    if (step.first_attempt_only && !first_attempt) continue;
    const auto require = [&](bool holds, std::string_view what) {
      if (!holds) throw InputError(fmt::format("'{}' {}", step.text, what));
    };
    if (step.verb == Verb::exit || step.verb == Verb::hang || is_abort(step.verb)) return;
    if (!calls_library(step.verb)) continue;
    require(session != Session::closed, "comes after the rank has finalized");
    if (is_init(step.verb)) {
      require(session == Session::unopened, "comes after the rank has initialised");
      session = step.verb == Verb::mpi_init ? Session::mpi : Session::bare;
      continue;
    }
    require(!calls_mpi(step.verb) || session == Session::mpi, "needs mpi_init before it");
    require(session != Session::unopened, "needs pmi_init or mpi_init before it");
    if (is_finalize(step.verb)) session = Session::closed;
  }
}

std::pair<Rank, Rank> parse_rank_range(std::string_view text, std::string_view list) {
  const auto ends = split(text, '-');
  const auto first = parse_integer<Rank>(trimmed(ends.front()));
  const auto last = parse_integer<Rank>(trimmed(ends.back()));
  if (ends.size() > 2 || !first || !last || *first > *last) {
    throw InputError(fmt::format("'{}' is neither '*' nor a list of ranks such as '0-7,12'", list));
  }
  return {*first, *last};
}

}  // namespace

Program::Program(std::string name, std::vector<Part> parts, const Costs& costs)
    : name_(std::move(name)), parts_(std::move(parts)), costs_(costs) {
  if (std::ranges::count(parts_, other_ranks, &Part::ranks) > 1) throw InputError("'*' has two lists of steps");
  for (std::size_t index = 0; index < parts_.size(); ++index) {
    const Part& part = parts_[index];
    check_call_order(part.steps, true);
    check_call_order(part.steps, false);
    if (part.ranks == other_ranks) {
      other_steps_ = part.steps;
      continue;
    }
    for (const std::string_view piece : split(part.ranks, ',')) {
      const auto [first, last] = parse_rank_range(piece, part.ranks);
      ranges_.push_back({first, last, index});
    }
  }
  std::ranges::sort(ranges_, {}, &Range::first);
  const auto clash = std::ranges::adjacent_find(ranges_, [](Range a, Range b) { return a.last >= b.first; });
  if (clash != ranges_.end()) throw InputError(fmt::format("rank {} is named twice", std::next(clash)->first));
}

std::unique_ptr<Machine> Program::instantiate(Context& os, const std::shared_ptr<const TaskGroup>& group,
                                              Rank rank) const {
  return std::make_unique<ScriptedRank>(os, group, rank, steps_of(rank), costs_, checkpoints_);
}

std::span<const Step> Program::steps_of(Rank rank) const {
  const auto range = std::ranges::lower_bound(ranges_, rank, {}, &Range::last);
  if (range != ranges_.end() && range->first <= rank) return parts_[range->part].steps;
  return other_steps_;
}

std::vector<std::string> Program::marks() const {
  std::set<std::string> names;
  for (const Part& part : parts_) {
    for (const Step& step : part.steps) {
      if (step.verb == Verb::mark) names.insert(step.name);
    }
  }
  return {names.begin(), names.end()};
}

std::vector<std::string> Program::spawned_programs() const {
  std::set<std::string> names;
  for (const Part& part : parts_) {
    for (const Step& step : part.steps) {
      for (const Launch& launch : step.launches) names.insert(launch.program);
    }
  }
  return {names.begin(), names.end()};
}

}  // namespace launchsim::rank
