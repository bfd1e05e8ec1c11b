#include "sim/report/tally.h"

#include <algorithm>
#include <map>

#include <nlohmann/json.hpp>

namespace launchsim {
namespace {

class Tally final : public Section {
 public:
  explicit Tally(const Scenario& scenario) : faults_(scenario.plan().faults) {
    for (const std::string& mark : scenario.programs().marks()) marks_[mark];
  }

  void observe(const Event& event) override {
    ++events_;
    if (std::holds_alternative<fact::Sent>(event.fact)) {
      ++messages_;
    } else if (std::holds_alternative<fact::Started>(event.fact)) {
      ranks_started_ += event.process->role == Role::rank ? 1 : 0;
    } else if (const auto* marked = std::get_if<fact::Marked>(&event.fact)) {
      Passings& passings = marks_[std::string(marked->mark)];
      passings = {std::min(passings.first, event.time), std::max(passings.last, event.time), passings.count + 1};
    } else if (const auto* fired = std::get_if<fact::FaultFired>(&event.fact)) {
      fired_.emplace(fired->fault, event.time);
    }
  }

  void write(Json& result, Time /*end*/) const override {
    result["summary"] = {
        {"events", events_}, {"messages", messages_}, {"ranks_started", ranks_started_}, {"jobs_completed", 0}};
    Json& marks = result["marks"] = Json::object();
    for (const auto& [name, passings] : marks_) {
      marks[name] = {{"count", passings.count}, {"first_s", nullptr}, {"last_s", nullptr}};
      if (passings.count == 0) continue;
      marks[name]["first_s"] = to_seconds(passings.first);
      marks[name]["last_s"] = to_seconds(passings.last);
    }
    Json& faults = result["faults"] = Json::object();
    for (const PlannedFault& fault : faults_) faults[fault.name] = {{"kind", fault.kind}, {"fired_s", nullptr}};
    for (const auto& [name, time] : fired_) faults[name]["fired_s"] = to_seconds(time);
  }

 private:
  struct Passings {
    Time first = never;
    Time last{};
    std::uint64_t count = 0;
  };

  const std::deque<PlannedFault>& faults_;
  std::map<std::string, Passings> marks_;
  std::map<std::string, Time> fired_;
  std::uint64_t events_ = 0;
  std::uint64_t messages_ = 0;
  std::uint64_t ranks_started_ = 0;
};

}  // namespace

std::unique_ptr<Section> make_tally(const Scenario& scenario) { return std::make_unique<Tally>(scenario); }

}  // namespace launchsim
