// A named set of costs, with the size of the measurements that they were fitted to.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "sim/formats/form.h"

namespace launchsim {

struct LaunchSize {
  std::uint32_t nodes = 0;
  std::uint32_t ranks = 0;
};

struct Profile {
  std::string name;
  LaunchSize fitted;
};

using CostValues = std::map<std::string, Duration, std::less<>>;

// Finds the profile that a scenario's document names, or the default one. Under the document's `costs` it adds those
// of the profile that are not there, and then `overrides`. Throws InputError.
Profile apply_profile(Value& document, const CostValues& overrides);

}  // namespace launchsim
