#include "sim/scenario/expectation.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "models/core/quantity.h"

namespace launchsim {
namespace {

void check_pointer(const std::string& pointer) {
  try {
    if (!Json::json_pointer(pointer).empty()) return;
  } catch (const Json::exception&) {
  }
  throw InputError(fmt::format("'{:.80}' is not a JSON Pointer, such as /commands/job/exit_code", pointer));
}

Form bound_form(std::optional<double>& bound) {
  return form::parsed([&bound](const Value& value) {
    bound = value.type == Value::Type::number ? Json::parse(value.text).get<double>()
                                              : to_seconds(parse_duration(value.text));
  });
}

bool is_subsequence(const Json& items, const Json& list) {
  auto next = items.begin();
  for (const Json& item : list) {
    if (next != items.end() && *next == item) ++next;
  }
  return next == items.end();
}

}  // namespace

Form Expectation::form() {
  return {[this](const Value& value) { read(value); }, [](Json& schema) { schema = {{"title", "a value or a rule"}}; }};
}

void Expectation::read(const Value& value) {
  check_pointer(pointer_);
  written_ = value;
  for (const auto& [key, rule] : {std::pair("one_of", Rule::one_of), std::pair("in_order", Rule::in_order)}) {
    const Value* list = value.find(key);
    if (list == nullptr) continue;
    if (list->type != Value::Type::list) list->reject("a list");
    if (value.items.size() > 1) throw InputError(fmt::format("'{}' stands alone", key));
    rule_ = rule;
    return;
  }
  if (value.find("min") == nullptr && value.find("max") == nullptr && value.find("since") == nullptr) return;
  rule_ = Rule::range;
  const Form since = form::then(form::text(since_), [this](const Value&) { check_pointer(since_); });
  form::object({{"min", "", bound_form(min_)}, {"max", "", bound_form(max_)}, {"since", "", since}}).read(value);
  if (!min_ && !max_) throw InputError("'since' needs 'min' or 'max'");
  if (min_ && max_ && *min_ > *max_) throw InputError("'min' is above 'max'");
}

bool Expectation::holds(const Json& result, const Json& wanted, Json& found) const {
  if (rule_ == Rule::equal) return found == wanted;
  if (rule_ == Rule::in_order) return found.is_array() && is_subsequence(wanted.front(), found);
  if (rule_ == Rule::one_of) return std::count(wanted.front().begin(), wanted.front().end(), found) > 0;
  if (!since_.empty()) {
    const Json* origin = follow_pointer(result, since_);
    const bool numbers = found.is_number() && origin != nullptr && origin->is_number();
    // To the microsecond, so that 1.3 less 0.3 is 1.
    found = numbers ? Json(std::round((found.get<double>() - origin->get<double>()) * 1e6) / 1e6) : Json();
  }
  if (!found.is_number()) return false;
  const double number = found;
  return min_.value_or(number) <= number && number <= max_.value_or(number);
}

bool Expectation::judge(const Json& result, Json& verdict) const {
  verdict = {{"pointer", pointer_}, {"held", false}};
  written_.write(verdict["expected"]);
  const Json* found = follow_pointer(result, pointer_);
  if (found == nullptr) return false;
  const bool held = holds(result, verdict["expected"], verdict["found"] = *found);
  verdict["held"] = held;
  return held;
}

}  // namespace launchsim
