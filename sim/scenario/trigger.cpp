#include "sim/scenario/trigger.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "models/core/text.h"

namespace launchsim {
namespace {

using Names = std::vector<std::string_view>;

const LifecycleTable& lifecycle_named(const Nameable& names, std::string_view name) {
  Names known;
  for (const LifecycleTable* table : names.lifecycles) known.push_back(table->name);
  return *names.lifecycles[position_of("lifecycle", name, known)];
}

Names process_names(const Nameable& names) {
  Names known = names.daemons;
  known.insert(known.end(), names.command_words.begin(), names.command_words.end());
  known.insert(known.end(), names.programs.begin(), names.programs.end());
  return known;
}

void check_keys_of_moment(const Value& value) {
  const auto has = [&value](std::string_view key) { return value.find(key) != nullptr; };
  if (std::ranges::count_if(Moment::keys, has) != 1) {
    throw InputError("give one of 'mark', 'message', 'state', 'fence', 'started' and 'exited'");
  }
  for (const auto& [key, needed] : {std::pair("from", "message"), std::pair("to", "message"),
                                    std::pair("lifecycle", "state"), std::pair("subject", "state")}) {
    if (has(key) && !has(needed)) throw InputError(fmt::format("'{}' goes with '{}'", key, needed));
  }
  if (has("message") && has("hosts")) throw InputError("a message has 'from' and 'to' in place of 'hosts'");
  if (has("count") && has("share")) throw InputError("give either 'count' or 'share'");
}

class MomentReader {
 public:
  MomentReader(Trigger& trigger, const Nameable& names) : trigger_(trigger), names_(names) {}

  // Members are read in this order, so the lifecycle is known before its state.
  std::vector<Field> fields() {
    using enum Moment::Kind;
    const auto marks = [this] { return Names(names_.marks.begin(), names_.marks.end()); };
    const auto processes = [this] { return process_names(names_); };
    const auto store_fence = [this](std::int64_t which) {
      moment_.kind = fence;
      moment_.fence = static_cast<std::uint32_t>(which);
    };
    return {
        {"mark", "A rank passes this mark.", name_form(mark, "mark", marks)},
        {"message", "A message of this type is sent.",
         name_form(message, "message", [this] { return names_.messages; })},
        {"from", "With `message`: its senders.", hosts_form(names_, moment_.hosts)},
        {"to", "With `message`: its receivers.", hosts_form(names_, moment_.to)},
        {"lifecycle", "With `state`: whose it is, such as `slurm.job` or `orte.proc`.",
         form::parsed([this](const Value& value) { moment_.lifecycle = lifecycle_named(names_, value.text).name; })},
        {"state", "Something enters this state.", name_form(state, "state", [this] { return states(); })},
        {"subject", "With `state`: which job, node or process, as the trace names it.",
         form::parsed([this](const Value& value) { read_subject(value.text); })},
        {"fence", "All the ranks of a node have entered their Nth fence.", form::integer(1, 1, 1'000'000, store_fence)},
        {"started", "A process of this name starts.", name_form(started, "process", processes)},
        {"exited", "A process of this name ends.", name_form(exited, "process", processes)},
        {"hosts", "Count only what happens on these hosts.", hosts_form(names_, moment_.hosts)},
        {"count", "Which time it happens, over the whole cluster.", form::integer(trigger_.count, 1, 1'000'000'000)},
        {"share", "The count as a share of the cluster's nodes, rounded up.", form::number(share_, 0, 1)},
    };
  }

  void finish(const Value& value) const {
    check_keys_of_moment(value);
    if (value.find("share") != nullptr) {
      const double nodes = share_ * static_cast<double>(names_.hosts.nodes().size());
      trigger_.count = static_cast<std::uint64_t>(std::max(1.0, std::ceil(nodes - 1e-9)));
    }
    trigger_.after = moment_;
  }

 private:
  Form name_form(Moment::Kind kind, std::string_view what, std::function<Names()> known) {
    return form::parsed([this, kind, what, known = std::move(known)](const Value& value) {
      position_of(what, value.text, known());
      moment_.kind = kind;
      moment_.name = value.text;
    });
  }

  Names states() const {
    if (moment_.lifecycle.empty()) throw InputError("'state' needs 'lifecycle'");
    return lifecycle_named(names_, moment_.lifecycle).states;
  }

  // Jobs and processes are numbered as the run goes, so only a host's name can be checked.
  void read_subject(const std::string& text) {
    if (text.find_first_of("0123456789[") != 0) names_.hosts.named(text);
    moment_.subject = text;
  }

  Trigger& trigger_;
  const Nameable& names_;
  Moment moment_;
  double share_ = 0;
};

}  // namespace

std::vector<Field> Trigger::fields(const Nameable& names) {
  const auto reader = std::make_shared<MomentReader>(*this, names);
  return {
      {"at", "When it happens. With neither `at` nor `after`, at time 0.", form::duration(at)},
      {"after", "It happens at a moment of the run.",
       form::then(form::object(reader->fields()), [reader](const Value& value) { reader->finish(value); })},
      {"delay", "With `after`: this much later.", form::duration(delay)},
  };
}

void Trigger::validate() const {
  if (at && after) throw InputError("give either 'at' or 'after'");
  if (delay && !after) throw InputError("'delay' goes with 'after'; for a fixed time, use 'at'");
}

}  // namespace launchsim
