#include "sim/study/fuzz/document.h"

#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "sim/report/json_text.h"
#include "sim/scenario/params.h"

namespace launchsim::study::fuzz {
namespace {

bool is_container(const Value& value) { return value.type == Value::Type::object || value.type == Value::Type::list; }

std::string string_literal(std::string text) { return json_text(escape_placeholders(std::move(text))); }

template <class Write>
std::string joined(const Value& container, const std::string& inside, const std::string& outside, const Write& write) {
  const bool object = container.type == Value::Type::object;
  std::string text = object ? "{" : "[";
  for (const Value& item : container.items) {
    if (text.size() > 1) text += inside.empty() ? ", " : ",";
    text += inside + (object ? string_literal(item.key) + ": " : "") + write(item);
  }
  return text + outside + (object ? '}' : ']');
}

std::string indented(const Value& value, const std::string& margin) {
  constexpr std::size_t widest = 100;
  std::string line = one_line(value);
  if (!is_container(value) || line.size() + margin.size() <= widest || value.find("kind") != nullptr) return line;
  return joined(value, margin + "  ", margin, [&](const Value& item) { return indented(item, margin + "  "); });
}

}  // namespace

Value text_member(std::string key, std::string_view text) {
  return {.type = Value::Type::string, .key = std::move(key), .text = std::string(text)};
}

Value number_member(std::string key, double number) {
  return {.type = Value::Type::number, .key = std::move(key), .text = fmt::format("{}", number)};
}

Value object_member(std::string key, std::vector<Value> members) {
  return {.type = Value::Type::object, .key = std::move(key), .items = std::move(members)};
}

Value* member_of(Value& object, std::string_view key) {
  const auto found = std::ranges::find(object.items, key, &Value::key);
  return found == object.items.end() ? nullptr : &*found;
}

void put(Value& object, Value member) {
  Value* const existing = member_of(object, member.key);
  (existing != nullptr ? *existing : object.items.emplace_back()) = std::move(member);
}

bool remove(Value& object, std::string_view key) {
  return std::erase_if(object.items, [key](const Value& member) { return member.key == key; }) > 0;
}

std::string one_line(const Value& value) {
  if (is_container(value)) return joined(value, "", "", one_line);
  return value.type == Value::Type::string ? string_literal(value.text) : value.text;
}

std::string laid_out(const Value& document) { return indented(document, "\n") + '\n'; }

}  // namespace launchsim::study::fuzz
