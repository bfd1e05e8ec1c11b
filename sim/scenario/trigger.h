// When a command starts or a fault strikes.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "sim/formats/form.h"

namespace launchsim {

struct Trigger {
  std::optional<Time> at;
  std::string mark;  // empty if it waits for none
  std::uint64_t count = 1;
  std::optional<Duration> delay;

  // `marks` are those that some program has.
  std::vector<Field> fields(const std::set<std::string, std::less<>>& marks);
  void validate() const;  // throws InputError
};

}  // namespace launchsim
