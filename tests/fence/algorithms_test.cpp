// What every file in models/fence/algorithms has to satisfy.
#include <deque>
#include <map>
#include <random>

#include <catch2/catch.hpp>

#include "models/fence/collective.h"
#include "tests/support/bench.h"
#include "tests/support/scripted_machine.h"

namespace launchsim::fence {
namespace {

// Members whose actions happen in a random order that keeps only the order within each lane.
class Shuffle {
 public:
  struct Party final : Group {
    Party(Shuffle& all, Member member) : shuffle(all), self(member) {}
    Context& os() override { return shuffle.os_; }
    void send(Member to, const Packet& packet, Sent sent) override {
      shuffle.lanes_[{self, self}].emplace_back([this, to, packet, sent] {
        if (sent) sent(true);
        shuffle.lanes_[{self, to}].emplace_back(
            [this, to, packet] { shuffle.parties[to].collective->receive(self, packet); });
      });
    }
    void broadcast(const Packet& /*packet*/, Sent /*sent*/) override { FAIL("a broadcast with direct connections"); }
    void deliver(Blob all) override {
      results.push_back(all);
      if (results.size() < shuffle.rounds_) enter();
    }
    void fail(Failure failure) override { failures.push_back(failure); }
    void kill_step(std::string_view why) override { FAIL(why); }
    void enter() {
      shuffle.lanes_[{self, self}].emplace_back([this] {
        collective->contribute({(self + 1) * (results.size() + 1), 1});
      });
    }

    Shuffle& shuffle;
    Member self;
    std::unique_ptr<Collective> collective;
    std::vector<Blob> results;
    std::vector<Failure> failures;
  };

  Shuffle(Context& os, const Algorithm& algorithm, Member members, std::size_t rounds) : os_(os), rounds_(rounds) {
    for (Member member = 0; member < members; ++member) {
      Party& party = parties.emplace_back(*this, member);
      party.collective = algorithm.make(party, {member, members, 3, true, false});
    }
  }

  void run(std::mt19937& random) {
    while (!lanes_.empty()) {
      const auto lane = std::next(lanes_.begin(), static_cast<int>(random() % lanes_.size()));
      const Callback action = lane->second.front();
      lane->second.pop_front();
      if (lane->second.empty()) lanes_.erase(lane);
      action();
    }
  }

  std::deque<Party> parties;

 private:
  Context& os_;
  std::size_t rounds_;
  std::map<std::pair<Member, Member>, std::deque<Callback>> lanes_;
};

void for_each_algorithm(const std::function<void(Context&, const Algorithm&, Member)>& check) {
  testing::Bench bench(1);
  bench.start(HostId{0}, "daemon", testing::scripted({.start = [&](Context& os, SocketHandler&) {
                for (const Algorithm& algorithm : algorithms()) {
                  for (const Member members : {1, 2, 3, 5, 8, 13, 22}) {
                    CAPTURE(algorithm.name, members);
                    check(os, algorithm, members);
                  }
                }
              }}));
  bench.run();
}

TEST_CASE("every member gets every blob once in each of several overlapping rounds") {
  std::mt19937 random(GENERATE(1, 2, 3));
  for_each_algorithm([&](Context& os, const Algorithm& algorithm, Member members) {
    Shuffle shuffle(os, algorithm, members, 3);
    for (auto& party : shuffle.parties) party.enter();
    shuffle.run(random);
    const Bytes sum = members * (members + 1) / 2;
    for (const auto& party : shuffle.parties) {
      CHECK(party.results == std::vector<Blob>{{sum, members}, {2 * sum, members}, {3 * sum, members}});
      CHECK(!party.collective->waiting_since());
    }
  });
}

TEST_CASE("nobody finishes without the last member, and those who wait can time out") {
  std::mt19937 random(4);
  for_each_algorithm([&](Context& os, const Algorithm& algorithm, Member members) {
    Shuffle shuffle(os, algorithm, members, 1);
    for (Member member = 0; member + 1 < members; ++member) shuffle.parties[member].enter();
    shuffle.run(random);
    for (Member member = 0; member + 1 < members; ++member) {
      const auto& party = shuffle.parties[member];
      CHECK(party.results.empty());
      CHECK(!party.collective->awaited().empty());
      REQUIRE(party.collective->waiting_since());
      party.collective->time_out();
      CHECK(party.failures == std::vector{Failure::timed_out});
      CHECK(!party.collective->waiting_since());
    }
  });
}

}  // namespace
}  // namespace launchsim::fence
