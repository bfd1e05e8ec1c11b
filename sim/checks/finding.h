// Something bad that happened in the modelled system, as the real launcher would have let it.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "sim/launchers/launcher.h"

namespace launchsim {

struct Finding {
  std::string kind;
  std::string text;
  std::string cause;  // the same words for the same mechanism, whatever the hosts and ranks
  Time time;
  CommandId command = CommandId::none;
  EventId origin = 0;  // the milestone that led to it
  std::uint64_t count = 1;
  std::uint64_t untold = 0;  // later findings of its kind, which it stands for
};

// Drops what differs between runs with one cause: each word with a digit becomes "N".
std::string without_numbers(std::string_view text);

// A run's findings, each with the fault that it goes back to.
class FindingList {
 public:
  explicit FindingList(const Catalog& catalog) : catalog_(catalog) {}

  void trace(const Event& milestone);
  bool any_fault() const { return !faults_.empty(); }
  // Many nodes may find the same thing, so a command has one entry of a kind, with the words of the first.
  void add(Finding finding);
  void write(Json& result) const;

 private:
  struct Culprit {
    std::string name;
    std::string kind;
  };

  const Culprit* culprit_of(EventId milestone) const;

  const Catalog& catalog_;
  std::deque<Culprit> faults_;
  std::vector<std::pair<EventId, const Culprit*>> descendants_;  // ascending
  std::vector<Finding> findings_;
  std::map<std::pair<CommandId, std::string>, std::size_t> position_of_;
};

}  // namespace launchsim
