// The scenario that a campaign attacks, and single runs of it with faults added.
#pragma once

#include <map>

#include "sim/run/run.h"
#include "sim/run/worker.h"
#include "sim/study/fuzz/survey.h"

namespace launchsim::study::fuzz {

// A scenario, with the drawn faults kept apart from any of its own.
struct Trial {
  Value base;
  std::vector<Value> faults;
  std::optional<std::uint64_t> seed;

  Value document() const;
};

// Failures with the same kind and cause are one.
struct Signature {
  std::string kind;
  std::string cause;
  auto operator<=>(const Signature&) const = default;
};

struct Observation {
  struct Failure {
    Signature signature;
    std::string text;
  };
  struct CommandEnd {
    std::string name;
    std::string outcome;
    std::optional<int> exit_code;
    bool operator==(const CommandEnd&) const = default;
  };

  std::vector<Failure> failures;  // every finding, in order; or the simulator's own defect
  std::vector<CommandEnd> commands;
  std::map<std::string, double> fired_s;  // by the fault's name
  std::string digest;
  std::uint64_t events = 0;
  double ended_s = 0;
  Sights sights;

  bool fired(const Value& fault) const;
  const Failure* find(const Signature& signature) const;
};

inline constexpr std::string_view defect_kind = "defect";

enum class Manner : std::uint8_t {
  searching,            // with shortcuts, and on one actor
  searching_on_actors,  // the same events, with an actor for each node and rank
  as_run,               // as `launchsim run` would
};

// An outcome without a result becomes a defect.
Observation decode(const Outcome& outcome);

class Subject {
 public:
  // Runs the scenario as it is. Throws InputError, or Defect if even that fails.
  Subject(const ScenarioSource& source, RunOptions options);

  const Scenario& scenario() const { return scenario_; }
  const TransitionIndex& transitions() const { return transitions_; }
  const Observation& healthy() const { return healthy_; }
  const std::string& file() const { return file_; }
  Trial untouched() const { return {base_}; }
  bool accepts(std::string_view finding) const;

  ScenarioSource source_of(const Trial& trial) const;

  // For `decode`. It may use up the process, so call it in a child.
  Outcome observe(const ScenarioSource& source, Manner manner, Detail detail = Detail::transitions) const;

 private:
  std::string file_;
  RunOptions options_;
  Scenario scenario_;
  TransitionIndex transitions_;
  Value base_;
  Observation healthy_;
};

// A trial, and what `launchsim run` makes of it.
struct Witness {
  Witness(const Subject& subject, Trial tried);

  Trial trial;
  Observation seen;
};

// Runs trials one after another in a child, which is a fresh one for each if they are `as_run`.
class Bench {
 public:
  Bench(const Subject& subject, Manner manner);
  Outcome outcome_of(const Trial& trial);
  Observation try_out(const Trial& trial) { return decode(outcome_of(trial)); }

 private:
  const Subject& subject_;
  Worker worker_;
};

}  // namespace launchsim::study::fuzz
