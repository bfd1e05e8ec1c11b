#include "tests/parsers/parsers.h"

#include <random>

#include <catch2/catch.hpp>

namespace launchsim::testing {
namespace {

TEST_CASE("a sample that is cut short or spoilt is read or refused, and nothing worse") {
  const std::vector<std::string> insertions{"",    "\"", "[", "]", "=", ",", "-1", "\n", "\\", "99999999999999999999",
                                            "\xff"};
  std::mt19937 random(1);
  for (const Parser& parser : parsers()) {
    for (const std::string& sample : parser.samples) {
      CAPTURE(parser.name, sample);
      CHECK(parser.accepts(sample));
      for (int round = 0; round < 40; ++round) {
        const std::size_t at = random() % sample.size();
        const std::size_t removed = round % 4 == 0 ? sample.size() : random() % 3;
        const std::string spoilt = std::string(sample).replace(at, removed, insertions[random() % insertions.size()]);
        CAPTURE(spoilt);
        CHECK_NOTHROW(parser.accepts(spoilt));
      }
    }
  }
}

}  // namespace
}  // namespace launchsim::testing
