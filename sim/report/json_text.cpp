#include "sim/report/json_text.h"

#include <nlohmann/json.hpp>

namespace launchsim {

std::string json_text(const Json& json, int indent) {
  return json.dump(indent, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

}  // namespace launchsim
