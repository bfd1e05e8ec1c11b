#include "sim/report/phase_clock.h"

#include <catch2/catch.hpp>

namespace launchsim {

using PhaseSpans = std::vector<std::pair<Phase, Duration>>;

TEST_CASE("wire-up and run begin with the last rank, and teardown with the first") {
  PhaseClock clock;
  for (const Phase phase : all_phases) {
    clock.reach(phase, 10s * index_of(phase));
    clock.reach(phase, 10s * index_of(phase) + 1s);
  }
  CHECK(clock.durations(0s, 50s) == PhaseSpans{{Phase::allocate, 10s},
                                               {Phase::launch, 11s},
                                               {Phase::wire_up, 10s},
                                               {Phase::run, 9s},
                                               {Phase::teardown, 10s}});
}

TEST_CASE("a job whose first fence never returns stays in wire-up") {
  PhaseClock clock;
  clock.reach(Phase::wire_up, 0s);
  clock.reach(Phase::run, 0s);
  clock.reach(Phase::wire_up, 1s, Role::rank);
  CHECK(clock.durations(0s, 5s) == PhaseSpans{{Phase::wire_up, 5s}});
  clock.reach(Phase::run, 2s, Role::rank);
  CHECK(clock.durations(0s, 5s) == PhaseSpans{{Phase::wire_up, 2s}, {Phase::run, 3s}});
}

TEST_CASE("launches that follow one another are summed") {
  PhaseClock clock;
  for (const Time start : {0s, 10s}) {
    clock.reach(Phase::launch, start);
    clock.reach(Phase::run, start + 1s);
    clock.reach(Phase::teardown, start + 8s);
  }
  CHECK(clock.durations(0s, 20s) == PhaseSpans{{Phase::launch, 2s}, {Phase::run, 14s}, {Phase::teardown, 4s}});
}

TEST_CASE("an early teardown cuts other phases short") {
  PhaseClock clock;
  clock.reach(Phase::launch, 1s);
  clock.reach(Phase::teardown, 2s);
  clock.reach(Phase::run, 3s);
  CHECK(clock.durations(0s, 5s) == PhaseSpans{{Phase::launch, 2s}, {Phase::run, 0s}, {Phase::teardown, 3s}});
}

}  // namespace launchsim
