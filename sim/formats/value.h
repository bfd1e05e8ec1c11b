// A JSON document whose values know their places, with members in file order.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "sim/formats/place.h"

namespace launchsim {

using Json = nlohmann::json;

inline constexpr std::size_t max_json_depth = 32;
inline constexpr std::size_t max_json_values = 1'000'000;

struct Value {
  enum class Type : std::uint8_t { null, boolean, number, string, list, object };

  Type type = Type::null;
  std::string key;   // of an object's member
  std::string text;  // a string's content; any other scalar as written
  std::vector<Value> items;
  Place place;

  const Value* find(std::string_view member) const;
  // Fails with "expected WHAT, but found ...".
  [[noreturn]] void reject(std::string_view what) const;
  void write(Json& json) const;
};

// Allows comments and refuses duplicate keys. Throws InputError.
Value parse_json(std::string_view text, const std::string& file);

// Null if it leads nowhere.
const Json* follow_pointer(const Json& result, const std::string& pointer);

}  // namespace launchsim
