#include "models/fence/collective.h"

#include <algorithm>

#include "models/core/errors.h"

namespace launchsim::fence {

// The build writes a line ALGORITHM(NAME) for each file in algorithms/.
#define ALGORITHM(name) Algorithm name##_algorithm();
#include "fence_algorithms.inc"
#undef ALGORITHM

namespace {

std::vector<Algorithm>& known_algorithms() {
  static std::vector<Algorithm> all = {
#define ALGORITHM(name) name##_algorithm(),
#include "fence_algorithms.inc"
#undef ALGORITHM
  };
  return all;
}

}  // namespace

std::span<const Algorithm> algorithms() { return known_algorithms(); }

void add_algorithm(const Algorithm& algorithm) {
  if (find_algorithm(algorithm.name) != nullptr) {
    throw InputError("there already is a fence algorithm called " + std::string(algorithm.name));
  }
  known_algorithms().push_back(algorithm);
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
