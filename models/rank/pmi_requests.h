// The PMI requests that steps stand for, and what their replies mean to a rank.
#pragma once

#include <functional>

#include "models/pmi/wire/commands.h"
#include "models/pmi/wire/spawn.h"
#include "models/rank/library.h"

namespace launchsim::rank {

pmi::Request greeting(pmi::Version version);
pmi::SpawnRequest spawn_request(const Caller& caller);
// For a step that is one request. The request's views last only while `use` runs.
bool with_step_request(const Caller& caller, const std::function<bool(const pmi::Request&)>& use);

bool is_success(const pmi::Reply& reply);
// Prints what the reply says, if the step asked a question.
void print_answer(const Caller& caller, const pmi::Reply& reply);

}  // namespace launchsim::rank
