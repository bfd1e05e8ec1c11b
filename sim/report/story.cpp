#include "sim/report/story.h"

#include <algorithm>
#include <map>
#include <tuple>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "models/core/overloaded.h"
#include "sim/checks/process_group.h"

namespace launchsim {
namespace {

class Story final : public Section {
 public:
  explicit Story(const Scenario& scenario) : catalog_(scenario) {
    for (const PlannedFault& fault : scenario.plan().faults) summaries_[fault.name] = fault.summary;
  }

  bool needs_reads() const override { return false; }

  void observe(const Event& event) override {
    if (!event.milestone) return;
    std::visit(Overloaded{
                   [&](fact::Started) { tell(event, "start", "started"); },
                   [&](const fact::Exited& exited) { tell(event, "exit", describe_exit(exited)); },
                   [&](const fact::FaultFired& fired) {
                     tell(event, "fault", fmt::format("fault {}: {}", fired.fault, summaries_[fired.fault]));
                   },
                   [&](const fact::Aborted& aborted) {
                     tell(event, "abort", fmt::format("called abort with {}", aborted.code));
                   },
                   [&](const fact::Noted& noted) { tell(event, "note", std::string(noted.text)); },
                   [&](const fact::Found& found) { tell(event, "finding", std::string(found.text)); },
                   [](const auto&) {},
               },
               event.fact);
  }

  void write(Json& result, Time /*end*/) const override {
    // A process that is busy records events ahead of the clock.
    std::vector<const Entry*> ordered;
    ordered.reserve(entries_.size());
    for (const Entry& entry : entries_) ordered.push_back(&entry);
    std::ranges::stable_sort(ordered, {}, &Entry::time);
    Json& timeline = result["timeline"] = Json::array();
    for (const Entry* entry : ordered) {
      timeline.push_back({{"id", entry->id},
                          {"origin", entry->origin},
                          {"at_s", to_seconds(entry->time)},
                          {"kind", entry->kind},
                          {"text", sentence(*entry)}});
    }
    result["timeline_omitted"] = omitted_;
  }

 private:
  static constexpr std::size_t most_entries = 200;
  static constexpr Duration folding_gap = 1s;

  // Processes of one name that do the same thing at about the same time share an entry.
  struct Entry {
    EventId id;
    EventId origin;
    Time time;
    Time last_time;
    std::string_view kind;
    std::string words;
    CommandId typed_command;
    ProcessGroup processes;
  };

  std::string sentence(const Entry& entry) const {
    const bool names_its_subject = entry.processes.size() == 1 && entry.words.starts_with(entry.processes.name());
    if (entry.processes.size() == 0 || names_its_subject) return entry.words;
    const std::string who = entry.processes.describe(catalog_.hosts());
    if (entry.typed_command == CommandId::none) return fmt::format("{}: {}", who, entry.words);
    return fmt::format("{} ({}): {}", catalog_.command_name(entry.typed_command), who, entry.words);
  }

  void tell(const Event& event, std::string_view kind, const std::string& words) {
    const ProcessInfo* process = event.process;
    const bool typed = process != nullptr && is_typed_command(*process);
    const CommandId command = process != nullptr ? process->command : CommandId::none;
    const Key key{process != nullptr ? process->name : "", command, words};
    auto latest = latest_.find(key);
    if (latest == latest_.end() || event.time > entries_[latest->second].last_time + folding_gap) {
      // Faults, and the starts and ends of commands, are as few as the scenario is long.
      const bool planned = process == nullptr || (typed && (kind == "start" || kind == "exit"));
      if (entries_.size() >= most_entries && !planned) {
        ++omitted_;
        return;
      }
      latest = latest_.insert_or_assign(key, entries_.size()).first;
      entries_.push_back(
          {event.id, told_as(event.origin), event.time, event.time, kind, words, typed ? command : CommandId::none});
    }
    Entry& entry = entries_[latest->second];
    entry.last_time = event.time;
    if (process != nullptr) entry.processes.add(*process);
    told_.emplace_back(event.id, entry.id);
  }

  // The id of the entry that holds a milestone; 0 if it was left out.
  EventId told_as(EventId milestone) const {
    const auto found = std::lower_bound(told_.begin(), told_.end(), std::pair(milestone, EventId{0}));
    return found != told_.end() && found->first == milestone ? found->second : 0;
  }

  using Key = std::tuple<std::string_view, CommandId, std::string>;

  const Catalog& catalog_;
  std::map<std::string_view, std::string_view> summaries_;  // by fault
  std::vector<Entry> entries_;
  std::map<Key, std::size_t> latest_;
  std::vector<std::pair<EventId, EventId>> told_;  // ascending
  std::uint64_t omitted_ = 0;
};

}  // namespace

std::unique_ptr<Section> make_story(const Scenario& scenario) { return std::make_unique<Story>(scenario); }

}  // namespace launchsim
