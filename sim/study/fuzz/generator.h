// Turns the number of a run into a scenario. It depends on nothing but the subject, the seed and the number of runs,
// so runs can be done in any order and anywhere.
#pragma once

#include "sim/study/fuzz/recipes.h"

namespace launchsim::study::fuzz {

class Generator {
 public:
  // Does the first few runs, to learn which faults lead where the healthy run never goes.
  Generator(const Subject& subject, std::uint64_t seed, std::size_t runs, unsigned jobs);
  Trial trial(std::size_t run) const;

 private:
  // A moment that comes only after certain faults.
  struct Lead {
    std::size_t known_from;  // the first run that may follow it
    std::vector<Value> faults;
    std::uint64_t seed;
    Occasion occasion;
  };

  void scout(std::size_t first, std::size_t count, unsigned jobs);
  Value draw_fault(Dice& dice, const Recipe& recipe, const Occasion* occasion, std::size_t number) const;

  const Subject& subject_;
  std::uint64_t seed_;
  std::vector<Recipe> recipes_;
  std::vector<const Occasion*> healthy_occasions_;
  std::set<std::string> known_;
  std::vector<Lead> leads_;
};

}  // namespace launchsim::study::fuzz
