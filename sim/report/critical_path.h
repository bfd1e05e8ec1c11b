// The chain of work and waiting that decided when each command returned, as /commands/NAME/critical_path.
#pragma once

#include <array>
#include <memory>
#include <string_view>

#include "sim/report/section.h"
#include "sim/scenario/scenario.h"

namespace launchsim {

// What a stretch of the path was spent on. `sleep` is a rank's own timer, and `timer` any other.
inline constexpr std::array<std::string_view, 6> path_parts{"network",  "command_cpu", "daemon_cpu",
                                                            "rank_cpu", "timer",       "sleep"};

// It keeps 32 bytes for each event while a command runs, and gives no path past this many.
inline constexpr std::size_t max_path_events = 64'000'000;

std::unique_ptr<Section> make_critical_path(const Scenario& scenario);

}  // namespace launchsim
