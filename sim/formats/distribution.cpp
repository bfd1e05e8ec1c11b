#include "sim/formats/distribution.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <boost/math/special_functions/erf.hpp>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "models/core/quantity.h"
#include "models/core/text.h"
#include "sim/formats/table.h"

namespace launchsim {
namespace {

double distribution_argument(std::string_view word, RandomVariable::Of unit) {
  if (unit == RandomVariable::Of::seconds) return to_seconds(parse_duration(word));
  const auto number = parse_finite(word);
  if (!number || *number <= 0) throw InputError(fmt::format("'{:.40}' is not a number above 0", word));
  return *number;
}

}  // namespace

RandomVariable::RandomVariable(std::string_view text, Of unit) {
  std::vector<std::string_view> words = split(trimmed(text), ' ');
  std::erase(words, "");
  if (words.empty() || std::isalpha(static_cast<unsigned char>(words[0][0])) == 0) {
    family_ = Family::constant;
    first_ = distribution_argument(trimmed(text), unit);
    return;
  }
  const std::size_t position =
      position_of("distribution", words[0], {"uniform", "log_uniform", "exponential", "lognormal", "weibull"});
  constexpr std::string_view usages[] = {"LOW HIGH, rising", "LOW HIGH, rising from above 0", "MEAN, above 0",
                                         "MEDIAN MEAN, rising from above 0", "MEAN SHAPE, with a shape from 0.1 to 20"};
  const auto require = [&](bool holds) {
    if (!holds) throw InputError(fmt::format("{} takes {}", words[0], usages[position]));
  };
  family_ = static_cast<Family>(position);
  require(words.size() == (family_ == Family::exponential ? 2 : 3));
  first_ = distribution_argument(words[1], unit);
  second_ = distribution_argument(words.back(), family_ == Family::weibull ? Of::count : unit);
  require(first_ > 0 || family_ == Family::uniform);
  require(family_ == Family::weibull ? second_ >= 0.1 && second_ <= 20 : second_ >= first_);
}

double RandomVariable::mean() const {
  if (family_ == Family::uniform) return (first_ + second_) / 2;
  if (family_ == Family::log_uniform && second_ > first_) return (second_ - first_) / std::log(second_ / first_);
  return family_ == Family::lognormal ? second_ : first_;
}

double RandomVariable::quantile(double share) const {
  switch (family_) {
    case Family::uniform:
      return std::lerp(first_, second_, share);
    case Family::log_uniform:
      return first_ * std::pow(second_ / first_, share);
    case Family::exponential:
      return -first_ * std::log1p(-share);
    case Family::lognormal: {
      const double sigma = std::sqrt(2 * std::log(second_ / first_));
      return first_ * std::exp(sigma * std::numbers::sqrt2 * boost::math::erf_inv(2 * share - 1));
    }
    case Family::weibull:
      return first_ / std::tgamma(1 + 1 / second_) * std::pow(-std::log1p(-share), 1 / second_);
    case Family::constant:
    case Family::none:
      break;
  }
  return first_;
}

Duration RandomVariable::duration(double share) const {
  constexpr double longest_seconds = 1e9;
  return from_seconds(std::min(quantile(share), longest_seconds));
}

Form form::distribution(RandomVariable& into, RandomVariable::Of unit) {
  return {[&into, unit](const Value& value) {
            if (value.type != Value::Type::string && value.type != Value::Type::number) {
              value.reject(R"(a constant, or a distribution such as "exponential 10min")");
            }
            into = RandomVariable(value.text, unit);
          },
          [](Json& schema) {
            schema["type"] = {"string", "number"};
          }};
}

}  // namespace launchsim
