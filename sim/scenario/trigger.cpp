#include "sim/scenario/trigger.h"

#include "models/core/text.h"

namespace launchsim {

std::vector<Field> Trigger::fields(const std::set<std::string, std::less<>>& marks) {
  const auto read_mark = [this, &marks](const Value& value) {
    mark = value.text;
    if (marks.contains(mark)) return;
    throw InputError(unknown_name("mark", mark, std::vector<std::string_view>(marks.begin(), marks.end())));
  };
  return {
      {"at", "When it happens. With neither `at` nor `after`, at time 0.", form::duration(at)},
      {"after", "It happens when a rank passes a mark.",
       form::object({
           {"mark", "The name in a `mark` step.", form::parsed(read_mark), Need::required},
           {"count", "Which passing of it, over all ranks.", form::integer(count, 1, 1'000'000'000)},
       })},
      {"delay", "With `after`: this much later.", form::duration(delay)},
  };
}

void Trigger::validate() const {
  if (at && !mark.empty()) throw InputError("give either 'at' or 'after'");
  if (delay && mark.empty()) throw InputError("'delay' goes with 'after'; for a fixed time, use 'at'");
}

}  // namespace launchsim
