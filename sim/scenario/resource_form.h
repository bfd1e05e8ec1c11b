// A `resource` of a scenario, as written.
#pragma once

#include <deque>

#include "sim/formats/form.h"
#include "sim/launchers/resource.h"

namespace launchsim {

inline constexpr std::int64_t most_cpus_of_a_node = 65'533;  // Slurm keeps the count in 16 bits

struct WrittenResource {
  struct CustomNodes {
    PlacedText names;
    Resource resource;
  };

  Resource resource;
  std::deque<CustomNodes> custom;
  Place place;
};

Form resource_form(WrittenResource& into);
std::vector<std::string_view> resource_keys();

}  // namespace launchsim
