// Follows each fault, and each command's first failure that no fault explains, through the events that it leads to.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "sim/launchers/launcher.h"

namespace launchsim {

class Consequences final : public Observer {
 public:
  explicit Consequences(const Catalog& catalog) : catalog_(catalog) {}
  void observe(const Event& event) override;
  // A list with, for each fault, its `steps` and the command that they `reach`.
  void write(Json& chains) const;

 private:
  using Index = std::uint32_t;
  static constexpr Index none = UINT32_MAX;

  struct Link {
    Time time;
    Index previous;
    Index chain;
    Index words;  // none if it is not worth telling
    Index process;
    Index milestone;  // the nearest among it and its causes
    bool after_silence;
  };
  struct Chain {
    std::string fault;  // empty if a program failed by itself
    Index last;         // its latest milestone, or if it has none after its start, its latest step
    bool has_milestone = false;
    std::map<CommandId, Index> last_in_command;
  };

  Index link_of(EventId event) const { return event == 0 ? none : links_by_event_[event - 1]; }
  bool starts_chain(const Event& event);
  Index intern(std::string words);
  Index remember(const ProcessInfo* process);
  void write_steps(Index last, Json& steps) const;

  const Catalog& catalog_;
  std::deque<Index> links_by_event_;
  std::deque<Link> links_;
  std::vector<Chain> chains_;
  std::vector<bool> failed_alone_;  // by command
  std::unordered_map<std::string, Index> index_of_words_;
  std::vector<const std::string*> words_;
  std::unordered_map<ProcessId, Index> index_of_process_;
  std::vector<ProcessInfo> processes_;
};

}  // namespace launchsim
