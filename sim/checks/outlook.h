// How the commands that `until` cut short would end, learnt by letting the run go on for a while.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/launchers/launcher.h"

namespace launchsim {

class Outlook final : public Observer {
 public:
  Outlook(World& world, const Catalog& catalog) : world_(world), catalog_(catalog) {}

  void await(CommandId command) { awaited_[command]; }
  bool awaits_any() const { return !awaited_.empty(); }
  // `directors` are the observers that start commands and faults.
  void begin(std::vector<Observer*> directors);
  void observe(const Event& event) override;
  void write(Json& result, const Ending& ending) const;

 private:
  struct Timeout {
    std::string words;
    Time at;
    Duration waited;
  };
  struct Step {
    Time time;
    std::optional<std::size_t> timeout;  // the longest among its causes
  };
  struct Return {
    Time time;
    int code;
    std::optional<std::size_t> timeout;
  };

  World& world_;
  const Catalog& catalog_;
  std::map<CommandId, std::optional<Return>> awaited_;
  std::size_t returned_ = 0;
  Time stop_{};
  EventId first_ = 0;
  std::vector<Step> steps_;  // by event, from the first
  std::vector<Timeout> timeouts_;
};

}  // namespace launchsim
