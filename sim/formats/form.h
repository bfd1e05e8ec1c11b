// Options are declared once, as a Form bound to the variable that receives them. Strict reading, the JSON Schema and
// the reference page all come from that, and a variable's initial value is the documented default.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/core/units.h"
#include "sim/formats/value.h"

namespace launchsim {

struct Form {
  std::function<void(const Value&)> read;  // an InputError from it gets the value's place
  std::function<void(Json&)> describe;     // as JSON Schema
};

enum class Need : std::uint8_t { optional, required };

struct Field {
  std::string_view name;
  std::string help;
  Form form;
  Need need = Need::optional;
};

namespace form {

Form flag(bool& into);
Form text(std::string& into);
Form text(PlacedText& into);  // for text that is understood later; `place.line` stays 0 if it is absent
Form parsed(std::function<void(const Value&)> parse);  // text, handed to `parse` at once
Form lines(std::vector<PlacedText>& into);
Form number(double& into, double min, double max);
Form duration(Duration& into);
Form duration(std::optional<Duration>& into);
Form size(Bytes& into);
Form bandwidth(double& bytes_per_second);
Form anything(Value& into);

Form integer(std::int64_t initial, std::int64_t min, std::int64_t max, std::function<void(std::int64_t)> store);
template <class Integer>
Form integer(Integer& into, std::int64_t min, std::int64_t max) {
  return integer(static_cast<std::int64_t>(into), min, max, [&into](auto read) { into = static_cast<Integer>(read); });
}

// `store` gets a position in `names`.
Form choice(std::string_view what, std::vector<std::string_view> names, std::function<void(std::size_t)> store);
template <class Enum>
Form choice(std::string_view what, Enum& into, const std::vector<std::pair<std::string_view, Enum>>& options) {
  std::vector<std::string_view> names;
  names.reserve(options.size());
  for (const auto& option : options) names.push_back(option.first);
  return choice(what, std::move(names), [&into, options](std::size_t at) { into = options[at].second; });
}

// Members are read in the order of `fields`.
Form object(std::vector<Field> fields);
// The next two ask for a form for each item, bound to a new element. Describing asks for one that is never read.
Form list(const std::function<Form()>& next_item);
Form map(const std::function<Form(const PlacedText& key)>& next_member);

// Calls `after` once `inner` has read a value.
Form then(Form inner, std::function<void(const Value&)> after);

}  // namespace form

void read_value(const Form& form, const Value& value);

// Throws InputError, with the nearest valid name, if `name` is not among `names`.
std::size_t position_of(std::string_view what, std::string_view name, const std::vector<std::string_view>& names);

}  // namespace launchsim
