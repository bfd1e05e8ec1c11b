#include "sim/run/outcome.h"

#include <nlohmann/json.hpp>

namespace launchsim {

Status status_of(const Json& result) { return result.at("passed") == true ? Status::passed : Status::failed; }

Outcome outcome_of(const std::function<Outcome()>& work) {
  try {
    return work();
  } catch (const InputError& error) {
    return {Status::bad_input, error.what()};
  } catch (const std::bad_alloc&) {
    return {Status::defect, "out of memory"};
  } catch (const std::exception& error) {
    return {Status::defect, std::string("a defect of the simulator: ") + error.what()};
  }
}

}  // namespace launchsim
