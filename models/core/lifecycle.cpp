#include "models/core/lifecycle.h"

#include <fmt/core.h>

#include "models/core/errors.h"

namespace launchsim {

std::size_t LifecycleTable::advance(Context& os, std::string_view subject, std::size_t from, std::size_t cause) const {
  for (const Row& row : rows) {
    if (row.from != from || row.cause != cause) continue;
    if (row.to != from) os.record(fact::Transition{name, subject, states[from], causes[cause], states[row.to]});
    return row.to;
  }
  throw Defect(fmt::format("{} {} has no row for {} in state {}", name, subject, causes.at(cause), states.at(from)));
}

}  // namespace launchsim
