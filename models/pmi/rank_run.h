#pragma once

#include "models/core/ids.h"

namespace launchsim::pmi {

// The ranks that a get reads from, in order: `count` of them, `stride` apart, wrapping at the job's size.
struct RankRun {
  Rank first = 0;
  Rank count = 0;
  Rank stride = 1;

  Rank at(Rank index, Rank size) const {
    return index == 0 ? first : static_cast<Rank>((first + std::uint64_t{index} * stride) % size);
  }
};

}  // namespace launchsim::pmi
