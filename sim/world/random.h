// Random numbers for what a scenario generates, such as jobs and outages.
#pragma once

#include <cstdint>
#include <string_view>

namespace launchsim {

// Depends on nothing but the seed and the name, so that adding a stream changes no other.
class RandomStream {
 public:
  RandomStream(std::uint64_t seed, std::string_view name);

  double next();                             // in (0, 1)
  std::uint64_t below(std::uint64_t bound);  // `bound` is at least 1

 private:
  std::uint64_t key_;
  std::uint64_t draws_ = 0;
};

}  // namespace launchsim
