// Appends members to the text of a JSON object that already has one. It is a sink for list_fields.
#pragma once

#include <string>
#include <string_view>

#include "sim/launchers/hosts.h"

namespace launchsim {

class JsonMembers {
 public:
  JsonMembers(const Hosts& hosts, std::string& object) : hosts_(hosts), object_(object) {}

  void kind(const char* name) { text("kind", name); }
  void text(const char* key, std::string_view value);
  void number(const char* key, std::int64_t value);
  void flag(const char* key, bool value);
  void host(const char* key, HostId value) { text(key, hosts_[value].name); }

 private:
  void begin_member(const char* key);

  const Hosts& hosts_;
  std::string& object_;
};

}  // namespace launchsim
