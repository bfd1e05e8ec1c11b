// Names for the things that the world hands out. The zero value of a handle means "none".
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace launchsim {

enum class HostId : std::uint32_t {};  // position in the cluster, from 0
enum class ProcessId : std::uint32_t { none };
enum class CommandId : std::uint32_t { none };  // position in the scenario's commands, from 1
enum class Socket : std::uint64_t { none };
enum class TimerId : std::uint64_t { none };
enum class Port : std::uint32_t { any };
using Rank = std::uint32_t;

struct Address {
  HostId host{};
  Port port{};
  bool operator==(const Address&) const = default;
};

template <class Id>
requires std::is_enum_v<Id>
constexpr std::size_t index_of(Id id) { return static_cast<std::size_t>(id); }

}  // namespace launchsim
