#pragma once

#include <cstdint>

#include "models/core/units.h"

namespace launchsim::fence {

// The data of some nodes in a collective. Only its size travels.
struct Blob {
  Bytes size = 0;
  std::uint32_t nodes = 0;  // how many have contributed

  Blob& operator+=(const Blob& other) {
    size += other.size;
    nodes += other.nodes;
    return *this;
  }
  bool operator==(const Blob&) const = default;
};

}  // namespace launchsim::fence
