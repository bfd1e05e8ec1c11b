#include "models/rank/pmi_requests.h"

#include <fmt/core.h>

#include "models/core/errors.h"

namespace launchsim::rank {

using pmi::Command;

pmi::Request greeting(pmi::Version version) { return {Command::init, pmi::version_fields(version)}; }

pmi::SpawnRequest spawn_request(const Caller& caller) {
  pmi::SpawnRequest request;
  for (const Launch& launch : caller.step.launches) request.commands.push_back({launch.program, launch.ranks});
  for (const Preput& preput : caller.step.preputs) request.preputs.emplace_back(preput.key, preput.value);
  if (caller.step.verb == Verb::mpi_spawn)
    request.preputs.emplace_back("PARENT_ROOT_PORT_NAME", fmt::format("tag#{}$", caller.rank));
  return request;
}

bool with_step_request(const Caller& caller, const std::function<bool(const pmi::Request&)>& use) {
  const Step& step = caller.step;
  const std::string& job = caller.group.job_id;
  const std::string ring_value = fmt::format("r{}", caller.rank);
  switch (step.verb) {
    case Verb::put_node_attr:
      return use({Command::put_node_attr, {.key = step.name, .value = step.value}});
    case Verb::get_node_attr:
      return use({Command::get_node_attr, {.key = step.name, .flag = pmi::truth(step.wait)}});
    case Verb::get_job_attr:
      return use({Command::get_job_attr, {.key = step.name}});
    case Verb::publish:
      return use({Command::publish, {.key = step.name, .value = step.value}});
    case Verb::lookup:
      return use({Command::lookup, {.key = step.name}});
    case Verb::unpublish:
      return use({Command::unpublish, {.key = step.name}});
    case Verb::ring:
      return use({Command::ring, {.key = ring_value, .value = ring_value, .number = "1"}});
    case Verb::job_connect:
      return use({Command::job_connect, {.job = step.name}});
    case Verb::job_disconnect:
      return use({Command::job_disconnect, {.job = step.name}});
    case Verb::create_kvs:
      return use({Command::create_kvs});
    case Verb::destroy_kvs:
      return use({Command::destroy_kvs, {.job = step.name}});
    case Verb::get_by_index:
      return use({Command::get_by_index, {.job = job, .number = std::to_string(step.number)}});
    case Verb::get_preput:
      return use({Command::get, {.job = job, .key = step.name}});
    default:
      throw Defect("a step is not a single PMI request");
  }
}

bool is_success(const pmi::Reply& reply) {
  const bool reads = reply.command == Command::get || reply.command == Command::get_node_attr ||
                     reply.command == Command::get_job_attr;
  return reply.rc == pmi::rc::success && (!reads || reply.fields.value);
}

void print_answer(const Caller& caller, const pmi::Reply& reply) {
  const pmi::Fields& fields = reply.fields;
  const std::string_view key = fields.key.value_or("");
  std::string answer(fields.value.value_or(fields.job.value_or("")));
  if (reply.command == Command::ring) {
    answer = fmt::format("position {}, left {}, right {}", fields.number.value_or(""), key, answer);
  } else if (reply.command == Command::get_by_index) {
    answer = fmt::format("{}={}", key, answer);
  } else if (!fields.value && !fields.job) {
    return;
  }
  caller.report(answer);
}

}  // namespace launchsim::rank
