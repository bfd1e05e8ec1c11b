#include <catch2/catch.hpp>

#include "sim/run/children.h"
#include "tests/run/toy_launcher.h"

namespace launchsim::testing {
namespace {

// How long each fork took, which the toy daemon draws.
class ForkTimes final : public Observer {
 public:
  explicit ForkTimes(const Hosts& hosts) : hosts_(hosts) {}

  void observe(const Event& event) override {
    if (std::holds_alternative<fact::Received>(event.fact)) received_ = event.time;
    if (std::holds_alternative<fact::Started>(event.fact) && event.process->role == Role::rank) {
      by_host[hosts_[event.process->host].name].push_back((event.time - received_).count());
    }
  }

  Json by_host;

 private:
  const Hosts& hosts_;
  Time received_{};
};

Json fork_times(const std::string& names) {
  const Outcome outcome = run_in_child([&] {
    Scenario scenario(toy_source(R"("cluster": {"nodes": [{"cpus": 2, "names": ")" + names + "\"}]}"), toy_launchers());
    ForkTimes times(scenario.hosts());
    run_scenario(scenario, {.observers = {&times}});
    return Outcome{Status::passed, times.by_host.dump()};
  });
  return Json::parse(outcome.text);
}

}  // namespace

TEST_CASE("an added node changes no other node's draws") {
  Json before = fork_times("n[1-3]");
  Json after = fork_times("added,n[1-3]");
  CHECK(before["n1"] != before["n2"]);
  CHECK(after.erase("added") == 1);
  CHECK(after == before);
}

}  // namespace launchsim::testing
