// What a scenario can do to the world. To add a kind, write one file and list it in kinds.cpp.
#pragma once

#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/core/lifecycle.h"
#include "sim/formats/form.h"
#include "sim/launchers/hosts.h"
#include "sim/world/world.h"

namespace launchsim {

// What faults and triggers may name.
struct Nameable {
  const Hosts& hosts;
  const std::set<std::string, std::less<>>& marks;
  std::vector<std::string_view> daemons;
  std::vector<std::string_view> command_words;  // "srun"
  std::vector<std::string_view> messages;
  std::vector<const LifecycleTable*> lifecycles;
  std::vector<std::string_view> commands;  // in the order of their ids
  std::vector<std::string_view> programs;
  std::function<void(std::string)> ignore;  // lists in the result some input that was not used
};

struct Stage {
  World& world;
  std::span<const ProcessId> commands;  // in the order of their ids; none until started
  std::string_view name;                // of the fault
  // Records that the fault has fired, the first time that it is called. Call it before the effects.
  Callback fire;
};

class Fault {
 public:
  virtual ~Fault() = default;
  // Bound to its members. `names` outlives the fault.
  virtual std::vector<Field> fields(const Nameable& names) = 0;
  // Throws InputError if the fields that were read do not go together.
  virtual void validate() const {}
  // Its time has come.
  virtual void apply(const Stage& stage) const = 0;
};

struct FaultKind {
  std::string_view name;
  std::string_view help;
  std::function<std::unique_ptr<Fault>()> make;
};

std::vector<FaultKind> fault_kinds();

}  // namespace launchsim
