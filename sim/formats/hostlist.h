// Slurm's hostlist expressions, such as "n[1-4,7],rack[1-2]n[01-16]".
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace launchsim {

inline constexpr std::size_t max_hosts = 2'000'000;

// In the order written, repeats kept. Throws InputError if it is malformed or names more than max_hosts.
std::vector<std::string> expand_hostlist(std::string_view expression);

// Folds neighbours that differ only in a final number, keeping the order.
std::string compress_hostlist(std::span<const std::string> names);

}  // namespace launchsim
