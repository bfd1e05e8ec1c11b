// Probability distributions as scenarios write them, such as "exponential 10min".
#pragma once

#include <cstdint>
#include <string_view>

#include "sim/formats/form.h"

namespace launchsim {

class RandomVariable {
 public:
  enum class Of : std::uint8_t { seconds, count };

  RandomVariable() = default;
  // A constant, "uniform LOW HIGH", "log_uniform LOW HIGH", "exponential MEAN", "lognormal MEDIAN MEAN" or
  // "weibull MEAN SHAPE". Throws InputError.
  RandomVariable(std::string_view text, Of unit);

  bool given() const { return family_ != Family::none; }
  double mean() const;
  // `share` is in (0, 1).
  double quantile(double share) const;
  // The same for seconds, capped at what a run can hold.
  Duration duration(double share) const;

 private:
  enum class Family : std::uint8_t { uniform, log_uniform, exponential, lognormal, weibull, constant, none };

  Family family_ = Family::none;
  double first_ = 0;
  double second_ = 0;
};

namespace form {
Form distribution(RandomVariable& into, RandomVariable::Of unit);
}

}  // namespace launchsim
