#include "sim/report/json_members.h"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "sim/report/json_text.h"

namespace launchsim {

void JsonMembers::text(const char* key, std::string_view value) {
  begin_member(key);
  const auto needs_no_escape = [](char letter) {
    return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
  };
  if (std::all_of(value.begin(), value.end(), needs_no_escape)) {
    object_.append(1, '"').append(value).append(1, '"');
  } else {
    object_ += json_text(value);
  }
}

void JsonMembers::number(const char* key, std::int64_t value) {
  begin_member(key);
  object_ += fmt::format_int(value).c_str();
}

void JsonMembers::flag(const char* key, bool value) {
  begin_member(key);
  object_ += value ? "true" : "false";
}

void JsonMembers::begin_member(const char* key) { object_.append(",\"").append(key).append("\":"); }

}  // namespace launchsim
