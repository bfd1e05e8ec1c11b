// The fields by which faults say what they strike.
#pragma once

#include <optional>
#include <vector>

#include "sim/faults/fault.h"

namespace launchsim::faults {

class HostChoice {
 public:
  // If it is optional and absent, all hosts are chosen.
  Field field(const Nameable& names, Need need = Need::required);

  bool given() const { return !hosts_.empty(); }
  bool contains(HostId host) const;
  std::vector<HostId> in(const World& world) const;  // ascending
  bool operator==(const HostChoice&) const = default;

 private:
  friend Form hosts_form(const Nameable& names, HostChoice& into);

  std::vector<HostId> hosts_;
};

Form hosts_form(const Nameable& names, HostChoice& into);
Form message_form(const Nameable& names, std::string_view& into);

// At least one of the two.
class HostsOrSwitches {
 public:
  std::vector<Field> fields(const Nameable& names, std::string switches_help);
  void validate() const;

  std::vector<HostId> hosts(const World& world) const;
  const std::vector<SwitchId>& switches() const { return switches_; }

 private:
  HostChoice hosts_;
  std::vector<SwitchId> switches_;
};

// A fault's `duration`.
class Lasting {
 public:
  Field field(std::string help = "How long it lasts; by default, for ever.");

  bool given() const { return duration_.has_value(); }
  Duration duration() const { return duration_.value_or(never); }
  // Call it when the fault is applied. `undo` is never called if there is no duration.
  void afterwards(const Stage& stage, Callback undo) const;

 private:
  std::optional<Duration> duration_;
};

// A command, or some of its ranks.
class CommandChoice {
 public:
  Field command_field(const Nameable& names, Need need);
  Field ranks_field(std::string help);

  bool given() const { return command_ != CommandId::none; }
  bool has_ranks() const { return !ranks_text_.empty(); }
  // These two give live processes only.
  std::vector<ProcessId> process(const Stage& stage) const;
  std::vector<ProcessId> ranks(const World& world, const HostChoice& hosts) const;  // all of them, if none were given

 private:
  CommandId command_ = CommandId::none;
  std::string ranks_text_;
  std::vector<Rank> ranks_;  // ascending; empty for all
};

Field daemon_field(const Nameable& names, std::string_view& into, Need need);
std::vector<ProcessId> processes_named(const World& world, HostId host, std::string_view name);

// For that long the operation goes wrong on those hosts, for `subject` or, if that is empty, for any.
void stand_in_the_way(const Stage& stage, Operation operation, const HostChoice& hosts, const Lasting& lasting,
                      Mishap mishap, std::string_view subject = {});

}  // namespace launchsim::faults
