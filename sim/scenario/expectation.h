// One entry of a scenario's `expect`.
#pragma once

#include <optional>
#include <string>

#include "sim/formats/form.h"

namespace launchsim {

class Expectation {
 public:
  explicit Expectation(std::string pointer) : pointer_(std::move(pointer)) {}

  Form form();
  // Returns whether it holds in `result`, and writes what was expected and found to `verdict`.
  bool judge(const Json& result, Json& verdict) const;

 private:
  enum class Rule : std::uint8_t { equal, one_of, in_order, range };

  void read(const Value& value);
  bool holds(const Json& result, const Json& wanted, Json& found) const;

  std::string pointer_;
  Rule rule_ = Rule::equal;
  Value written_;
  std::string since_;
  std::optional<double> min_;
  std::optional<double> max_;
};

}  // namespace launchsim
