#include <catch2/catch.hpp>

#include "tests/support/bench.h"
#include "tests/support/scripted_machine.h"

namespace launchsim::testing {
namespace {

void tick_for_ever(Context& os) {
  os.idle_after(1s, "tick", [&os] { tick_for_ever(os); });
}

TEST_CASE("inputs queue behind CPU time") {
  Bench bench(1);
  std::vector<Time> handled;
  bench.start(HostId{}, "worker", scripted({.start = [&](Context& os, SocketHandler&) {
                for (int i = 0; i < 3; ++i) {
                  os.after(1s, "work", [&] {
                    handled.push_back(os.now());
                    os.busy(2s);
                  });
                }
              }}));
  bench.run();
  CHECK(handled == std::vector<Time>{1s, 3s, 5s});
}

TEST_CASE("a timer that is cancelled while it waits in the inbox does not fire") {
  Bench bench(1);
  bool fired = false;
  TimerId late{};
  bench.start(HostId{}, "worker", scripted({.start = [&](Context& os, SocketHandler&) {
                os.after(1s, "first", [&] { os.cancel(late); });
                late = os.after(2s, "second", [&] { fired = true; });
                os.busy(3s);
              }}));
  bench.run();
  CHECK_FALSE(fired);
}

TEST_CASE("a parent hears how its child ended") {
  const auto expected = GENERATE(std::pair{Signal::term, 143}, std::pair{Signal::kill, 137},
                                 std::pair{Signal::child, -1}, std::pair{Signal::tstp, -1});
  Bench bench(1);
  int heard = -1;
  const auto signal_child = [&](Context& os, SocketHandler&) {
    os.signal(os.spawn({.name = "child"}, scripted({})), expected.first);
  };
  bench.start(HostId{}, "parent", scripted({.start = signal_child, .child_exit = [&](Context&, WaitStatus status) {
                                              heard = status.shell_code();
                                            }}));
  bench.run();
  CHECK(heard == expected.second);
}

TEST_CASE("housekeeping alone does not keep a run going") {
  Bench bench(1);
  bench.start(HostId{}, "worker", scripted({.start = [](Context& os, SocketHandler&) {
                tick_for_ever(os);
                os.after(5500ms, "work", [] {});
              }}));
  const Ending ending = bench.run();
  CHECK(ending.at == 5500ms);
  CHECK(ending.at_rest);
}

TEST_CASE("a run that is stopped early is not at rest if housekeeping would still act") {
  const Duration patience = GENERATE(Duration{5s}, Duration{60s});
  Bench bench(1, {.until = 2s});
  bench.world.add_patience([patience](bool) { return patience; });
  bench.start(
      HostId{}, "worker",
      scripted({.start = [](Context& os, SocketHandler&) { os.idle_after(30s, "give up", [&os] { os.exit({}); }); }}));
  CHECK(bench.run().at_rest == (patience < 30s));
}

TEST_CASE("another host changes no draws") {
  const auto first_draw = [](std::uint32_t hosts, std::uint64_t seed) {
    Bench bench(hosts, {.seed = seed});
    double value = -1;
    for (std::uint32_t i = hosts; i-- > 0;) {
      bench.start(HostId{i}, "worker", scripted({.start = [&, i](Context& os, SocketHandler&) {
                    const double drawn = os.draw("jitter");
                    if (i == 1) value = drawn;
                  }}));
    }
    bench.run();
    return value;
  };
  CHECK(first_draw(2, 1) == first_draw(5, 1));
  CHECK(first_draw(2, 1) != first_draw(2, 2));
}

}  // namespace
}  // namespace launchsim::testing
