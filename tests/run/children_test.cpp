#include "sim/run/children.h"

#include <catch2/catch.hpp>
#include <unistd.h>

#include "models/core/errors.h"

namespace launchsim {

TEST_CASE("children's outcomes come whole and in order") {
  // The first is larger than a pipe holds, so it ends after those that follow.
  const auto work = [](std::size_t i) { return Outcome{Status::failed, std::string(i == 0 ? 1 << 20 : i, '\0')}; };
  std::vector<std::size_t> sizes;
  run_in_children(4, GENERATE(1, 3), work, [&](std::size_t, const Outcome& outcome) {
    sizes.push_back(outcome.text.size());
    return outcome.status == Status::failed;
  });
  CHECK(sizes == std::vector<std::size_t>{1 << 20, 1, 2, 3});
}

TEST_CASE("abandoning the rest ends children that would never return") {
  const auto work = [](std::size_t i) {
    if (i > 0) pause();
    return Outcome{};
  };
  int taken = 0;
  run_in_children(100, 2, work, [&](std::size_t, const Outcome&) { return ++taken == 0; });
  CHECK(taken == 1);
}

TEST_CASE("a reusable child serves until it fails, and a crash costs only its own task") {
  int served = 0;
  const auto work = [&served](std::size_t i) {
    if (i == 2) _exit(0);
    if (i == 5) throw InputError("no");
    return Outcome{.text = std::to_string(++served)};
  };
  std::string seen;
  const auto take = [&seen](std::size_t, const Outcome& outcome) {
    seen += outcome.completed() ? outcome.text : "-";
    return true;
  };
  run_in_children(7, 1, work, take, [] { return true; });
  CHECK(seen == "12-12-1");
}

TEST_CASE("what goes wrong in a child becomes its status") {
  const Outcome refused = run_in_child([]() -> Outcome { throw InputError("no"); });
  CHECK(refused.status == Status::bad_input);
  CHECK(refused.text == "no");
  CHECK(run_in_child([]() -> Outcome { _exit(0); }).status == Status::defect);
}

}  // namespace launchsim
