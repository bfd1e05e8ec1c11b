// Simulated time and sizes. Time is whole nanoseconds, so that sums are exact and runs repeat.
#pragma once

#include <chrono>
#include <cmath>
#include <cstdint>

namespace launchsim {

using Duration = std::chrono::nanoseconds;
using Time = Duration;  // since the run began
using Bytes = std::uint64_t;
using namespace std::chrono_literals;

// Later than any run, and still safe to add a few timeouts to.
inline constexpr Time never = Time::max() / 4;

constexpr double to_seconds(Duration duration) { return static_cast<double>(duration.count()) / 1e9; }
inline Duration from_seconds(double seconds) { return Duration{std::llround(seconds * 1e9)}; }
inline Duration scaled(Duration duration, double factor) { return from_seconds(to_seconds(duration) * factor); }

// What time(2) would return: daemons that use it compare whole seconds.
constexpr Time whole_seconds(Time time) { return std::chrono::floor<std::chrono::seconds>(time); }

}  // namespace launchsim
