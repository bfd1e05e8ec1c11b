// Upstream defects, by name. All are on by default, since the job is to predict the real release; a scenario turns one
// off to ask what a fix would change.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace launchsim {

// Each model declares its own in one table.
struct Quirk {
  std::string_view name;  // "pmi2.semicolon_cuts_value"
  std::string_view help;
};

class Quirks {
 public:
  void turn_off(std::string_view name) { fixed_.emplace(name); }
  bool has(const Quirk& quirk) const { return !fixed_.contains(quirk.name); }

 private:
  std::set<std::string, std::less<>> fixed_;
};

}  // namespace launchsim
