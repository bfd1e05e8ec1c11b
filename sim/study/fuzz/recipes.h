// How to make up a fault of each kind.
#pragma once

#include <array>
#include <iterator>

#include "sim/study/fuzz/subject.h"
#include "sim/world/random.h"

namespace launchsim::study::fuzz {

// Either side of the launchers' usual timeouts.
inline constexpr std::array<std::string_view, 9> drawn_durations{"1ms", "100ms", "1s",   "5s",   "15s",
                                                                 "45s", "150s",  "7min", "30min"};

class Dice {
 public:
  Dice(std::uint64_t seed, std::string_view name) : stream_(seed, name) {}

  std::uint64_t below(std::uint64_t bound) { return stream_.below(bound); }
  double fraction() { return stream_.next(); }
  bool one_in(std::uint64_t chances) { return below(chances) == 0; }
  template <class Range>
  auto pick(const Range& range) {
    return *std::next(std::begin(range), static_cast<std::ptrdiff_t>(below(std::size(range))));
  }
  template <class Item>
  Item among(std::initializer_list<Item> items) {
    return pick(items);
  }

 private:
  RandomStream stream_;
};

// A fault being made up. Its trigger is already chosen, and `near` is a host that this involves.
struct Draft {
  const Subject& subject;
  Dice& dice;
  std::optional<HostId> near;
  Value& fault;
};

struct Recipe {
  std::string_view kind;
  void (*fill)(Draft&);
  bool (*suits)(const Subject&);  // whether it is drawn when the scenario names no kinds
};

// Those that the scenario's `fuzz.kinds` names, or else all that suit it. Throws InputError.
std::vector<Recipe> recipes_for(const Subject& subject);

}  // namespace launchsim::study::fuzz
