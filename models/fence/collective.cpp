#include "models/fence/collective.h"

#include <algorithm>

namespace launchsim::fence {

// The build writes a line ALGORITHM(NAME) for each file in algorithms/.
#define ALGORITHM(name) Algorithm name##_algorithm();
#include "fence_algorithms.inc"
#undef ALGORITHM

std::span<const Algorithm> algorithms() {
  static const std::vector<Algorithm> all = {
#define ALGORITHM(name) name##_algorithm(),
#include "fence_algorithms.inc"
#undef ALGORITHM
  };
  return all;
}

const Algorithm* find_algorithm(std::string_view name) {
  const auto found = std::ranges::find(algorithms(), name, &Algorithm::name);
  return found != algorithms().end() ? &*found : nullptr;
}

bool is_due(Group& group, std::uint32_t current, const Packet& packet) {
  const std::uint32_t ahead = packet.sequence - current;
  if (ahead > 1 && packet.sequence + 1 != current) group.kill_step("a collective's message is from the wrong round");
  return ahead <= 1;
}

}  // namespace launchsim::fence
