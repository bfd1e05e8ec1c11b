#include "sim/world/agenda.h"

#include <map>

#include <catch2/catch.hpp>

#include "sim/world/random.h"

namespace launchsim {

TEST_CASE("work comes by time and then in the order scheduled, whatever its lane, unless it is cancelled") {
  const auto lanes = GENERATE(1U, 2U, 7U, 64U);
  RandomStream random(lanes, "agenda");
  Agenda agenda(lanes);
  std::map<std::pair<Time, EventId>, TimerId> pending;
  Time now{};
  for (EventId step = 1; step <= 3000; ++step) {
    const std::uint64_t choice = random.below(6);
    if (choice < 3 || pending.empty()) {
      const Time at = now + Duration(random.below(8));
      const auto lane = static_cast<Agenda::Lane>(random.below(lanes));
      pending[{at, step}] = agenda.schedule(lane, at, agenda.store(input::Start{}, {.cause = step}));
    } else if (choice == 3) {
      const auto victim = std::next(pending.begin(), static_cast<long>(random.below(pending.size())));
      agenda.cancel(pending.extract(victim).mapped());
    } else {
      Agenda::Head head;
      agenda.peek(Time::min(), head);
      REQUIRE(std::pair(head.at, head.work->lineage.cause) == pending.extract(pending.begin()).key());
      now = head.at;
      agenda.take();
      agenda.release(head.slot);
    }
    REQUIRE(agenda.active() == pending.size());
  }
}

}  // namespace launchsim
