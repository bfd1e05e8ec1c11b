// Every reader of users' text, apart from PMI's, which tests/pmi covers.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace launchsim::testing {

struct Parser {
  std::string_view name;
  std::vector<std::string> samples;  // that it accepts
  // Small readers of one kind share an entry.
  std::vector<std::function<void(const std::string&)>> readers;

  // Whether any reader does. Refusing with InputError is the only other outcome that is not a defect.
  bool accepts(const std::string& text) const;
};

std::span<const Parser> parsers();

}  // namespace launchsim::testing
