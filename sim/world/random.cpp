#include "sim/world/random.h"

#include <xxhash.h>

namespace launchsim {

RandomStream::RandomStream(std::uint64_t seed, std::string_view name)
    : key_(XXH3_64bits_withSeed(name.data(), name.size(), seed)) {}

double RandomStream::next() {
  ++draws_;
  return (static_cast<double>(XXH3_64bits_withSeed(&draws_, sizeof draws_, key_) >> 12) + 0.5) * 0x1p-52;
}

std::uint64_t RandomStream::below(std::uint64_t bound) {
  return static_cast<std::uint64_t>(next() * static_cast<double>(bound)) % bound;
}

}  // namespace launchsim
