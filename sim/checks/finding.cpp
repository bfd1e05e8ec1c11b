#include "sim/checks/finding.h"

#include <nlohmann/json.hpp>

namespace launchsim {

void Finding::add_to(Json& result, const Catalog& catalog) const {
  result["findings"].push_back(
      {{"kind", kind},
       {"text", text},
       {"at_s", to_seconds(time)},
       {"count", count},
       {"command", command == CommandId::none ? Json() : Json(catalog.command_name(command))}});
}

}  // namespace launchsim
