// How a piece of the tool's own work ended.
#pragma once

#include <functional>
#include <string>

#include "sim/formats/value.h"

namespace launchsim {

// The tool's exit statuses, from best to worst.
enum class Status : std::uint8_t { passed, failed, bad_input, defect };

struct Outcome {
  Status status = Status::passed;
  std::string text;  // what the work produced, or why it could not be done

  bool completed() const { return status <= Status::failed; }
};

Status status_of(const Json& result);

// Turns an InputError into `bad_input`, and any other exception into `defect`.
Outcome outcome_of(const std::function<Outcome()>& work);

}  // namespace launchsim
