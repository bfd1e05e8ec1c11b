#include "sim/formats/form.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <memory>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "models/core/quantity.h"
#include "models/core/text.h"

namespace launchsim {

void read_value(const Form& form, const Value& value) {
  value.place.blame([&] { form.read(value); });
}

std::size_t position_of(std::string_view what, std::string_view name, const std::vector<std::string_view>& names) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) throw InputError(unknown_name(what, name, names));
  return found - names.begin();
}

namespace form {
namespace {

using Type = Value::Type;

void require(const Value& value, Type type, std::string_view what) {
  if (value.type != type) value.reject(what);
}

// A number stands for its digits, so that `"signal": 9` and `--set name=1` do what they seem to.
const std::string& text_of(const Value& value, std::string_view what) {
  if (value.type != Type::number) require(value, Type::string, what);
  return value.text;
}

double number_of(const Value& value) {
  double number = NAN;
  if (value.type == Type::number) std::from_chars(value.text.data(), value.text.data() + value.text.size(), number);
  return number;
}

// Any value can be written as "${name}".
void describe_scalar(Json& schema, Json plain) {
  schema["anyOf"] = Json::array({std::move(plain), {{"$ref", "#/definitions/placeholder"}}});
}

std::function<void(Json&)> quantity(const char* kind, std::string initial) {
  return [kind, initial = std::move(initial)](Json& schema) {
    schema = {{"title", kind}, {"type", {"string", "number"}}};
    if (!initial.empty()) schema["default"] = initial;
  };
}

void read_members(const std::vector<Field>& fields, const Value& value) {
  require(value, Type::object, "an object");
  std::vector<std::string_view> names;
  names.reserve(fields.size());
  for (const Field& field : fields) names.push_back(field.name);
  for (const Value& member : value.items) member.place.blame([&] { position_of("key", member.key, names); });
  for (const Field& field : fields) {
    if (const Value* member = value.find(field.name)) {
      read_value(field.form, *member);
    } else if (field.need == Need::required) {
      Json schema = Json::object();
      field.form.describe(schema);
      const Json* allowed = follow_pointer(schema, "/anyOf/0/enum");
      const std::string choices = allowed != nullptr ? "; give one of " + allowed->dump() : "";
      value.place.fail(fmt::format("the key '{}' is missing{}", field.name, choices));
    }
  }
}

void describe_members(const std::vector<Field>& fields, Json& schema) {
  schema = {{"type", "object"}, {"additionalProperties", false}, {"properties", Json::object()}};
  for (const Field& field : fields) {
    Json& member = schema["properties"][std::string(field.name)];
    field.form.describe(member);
    member["description"] = field.help;
    if (field.need == Need::required) {
      schema["required"].push_back(field.name);
      member.erase("default");
    }
  }
}

}  // namespace

Form flag(bool& into) {
  return {[&into](const Value& value) {
            require(value, Type::boolean, "true or false");
            into = value.text == "true";
          },
          [initial = into](Json& schema) {
            schema = {{"title", "true or false"}, {"default", initial}};
            describe_scalar(schema, {{"type", "boolean"}});
          }};
}

Form text(std::string& into) {
  return {[&into](const Value& value) { into = text_of(value, "text"); }, quantity("text", into)};
}

Form text(PlacedText& into) {
  return then(text(into.text), [&into](const Value& value) { into.place = value.place; });
}

Form parsed(std::function<void(const Value&)> parse) {
  return {[parse = std::move(parse)](const Value& value) {
            text_of(value, "text");
            parse(value);
          },
          quantity("text", "")};
}

Form lines(std::vector<PlacedText>& into) {
  return list([&into] { return text(into.emplace_back()); });
}

Form number(double& into, double min, double max) {
  return {[&into, min, max](const Value& value) {
            into = number_of(value);
            if (std::isnan(into) || into < min || into > max) {
              value.reject(fmt::format("a number from {} to {}", min, max));
            }
          },
          [initial = into, min, max](Json& schema) {
            schema = {{"title", "number"}, {"default", initial}};
            describe_scalar(schema, {{"type", "number"}, {"minimum", min}, {"maximum", max}});
          }};
}

Form integer(std::int64_t initial, std::int64_t min, std::int64_t max, std::function<void(std::int64_t)> store) {
  return {[min, max, store = std::move(store)](const Value& value) {
            const auto number = parse_integer<std::int64_t>(value.text);
            if (value.type != Type::number || !number || *number < min || *number > max) {
              value.reject(fmt::format("a whole number from {} to {}", min, max));
            }
            store(*number);
          },
          [initial, min, max](Json& schema) {
            schema = {{"title", "whole number"}, {"default", initial}};
            describe_scalar(schema, {{"type", "integer"}, {"minimum", min}, {"maximum", max}});
          }};
}

Form duration(Duration& into) {
  return {[&into](const Value& value) { into = parse_duration(text_of(value, "a duration")); },
          quantity("duration", format_duration(into))};
}

Form duration(std::optional<Duration>& into) {
  return {[&into](const Value& value) { duration(into.emplace()).read(value); },
          quantity("duration", into ? format_duration(*into) : "")};
}

Form size(Bytes& into) {
  return {[&into](const Value& value) { into = parse_size(text_of(value, "a size")); },
          quantity("size", format_size(into))};
}

Form bandwidth(double& bytes_per_second) {
  return {
      [&bytes_per_second](const Value& value) { bytes_per_second = parse_bandwidth(text_of(value, "a bandwidth")); },
      quantity("bandwidth", fmt::format("{}Gbps", bytes_per_second * 8 / 1e9))};
}

Form anything(Value& into) {
  return {[&into](const Value& value) { into = value; }, [](Json& schema) { schema = {{"title", "any value"}}; }};
}

Form choice(std::string_view what, std::vector<std::string_view> names, std::function<void(std::size_t)> store) {
  return {[what, names, store = std::move(store)](const Value& value) {
            store(position_of(what, text_of(value, "text"), names));
          },
          [names = std::move(names)](Json& schema) {
            describe_scalar(schema, {{"enum", names}});
          }};
}

Form object(std::vector<Field> fields) {
  const auto shared = std::make_shared<const std::vector<Field>>(std::move(fields));
  return {[shared](const Value& value) { read_members(*shared, value); },
          [shared](Json& schema) {
            describe_members(*shared, schema);
            // A placeholder may stand for the whole object. A pattern applies only to strings.
            schema["type"] = {"object", "string"};
            schema["pattern"] = R"(^\$\{.+\}$)";
          }};
}

Form list(const std::function<Form()>& next_item) {
  return {[next_item](const Value& value) {
            require(value, Type::list, "a list");
            for (const Value& item : value.items) read_value(next_item(), item);
          },
          [next_item](Json& schema) {
            schema = {{"type", "array"}};
            next_item().describe(schema["items"]);
          }};
}

Form map(const std::function<Form(const PlacedText& key)>& next_member) {
  return {[next_member](const Value& value) {
            require(value, Type::object, "an object");
            for (const Value& member : value.items) {
              member.place.blame([&] { next_member({member.key, member.place}).read(member); });
            }
          },
          [next_member](Json& schema) {
            schema = {{"type", "object"}};
            next_member({}).describe(schema["additionalProperties"]);
          }};
}

Form then(Form inner, std::function<void(const Value&)> after) {
  return {[read = std::move(inner.read), after = std::move(after)](const Value& value) {
            read(value);
            after(value);
          },
          std::move(inner.describe)};
}

}  // namespace form
}  // namespace launchsim
