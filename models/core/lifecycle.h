// State machines as tables of from, cause, to. An unlisted pair is a defect; "ignored here" is a row that stays put.
#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "models/core/context.h"

namespace launchsim {

// A table without its enum types, for triggers, coverage and diagrams.
struct LifecycleTable {
  struct Row {
    std::size_t from;
    std::size_t cause;
    std::size_t to;
  };

  std::string_view name;
  std::vector<std::string_view> states;  // in the order of their enum
  std::vector<std::string_view> causes;
  std::vector<Row> rows;

  // Records the transition unless the row stays put.
  std::size_t advance(Context& os, std::string_view subject, std::size_t from, std::size_t cause) const;
};

template <class State, class Cause>
class Lifecycle {
 public:
  struct Rule {
    std::vector<State> from;
    Cause cause;
    State to;
  };

  Lifecycle(std::string_view name, std::vector<std::string_view> states, std::vector<std::string_view> causes,
            std::initializer_list<Rule> rules)
      : table_{name, std::move(states), std::move(causes), {}} {
    for (const Rule& rule : rules) {
      for (const State from : rule.from)
        table_.rows.push_back({index_of(from), index_of(rule.cause), index_of(rule.to)});
    }
  }

  void advance(Context& os, std::string_view subject, State& state, Cause cause) const {
    state = static_cast<State>(table_.advance(os, subject, index_of(state), index_of(cause)));
  }
  std::string_view name_of(State state) const { return table_.states.at(index_of(state)); }
  const LifecycleTable& table() const { return table_; }

 private:
  LifecycleTable table_;
};

}  // namespace launchsim
