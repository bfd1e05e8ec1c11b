#include "models/core/event.h"

#include <array>

namespace launchsim {

std::string_view name_of(SocketError error) {
  constexpr std::array<std::string_view, 5> names{"closed", "refused", "reset", "timed_out", "no_route"};
  return names.at(index_of(error));
}

std::string_view name_of(Phase phase) {
  constexpr std::array<std::string_view, 5> names{"allocate", "launch", "wire_up", "run", "teardown"};
  return names.at(index_of(phase));
}

}  // namespace launchsim
