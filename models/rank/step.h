// One line of a scripted program.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/core/ids.h"
#include "models/core/signal.h"
#include "models/core/units.h"

namespace launchsim::rank {

enum class Verb : std::uint8_t {
  sleep,
  work,
  hang,
  exit,
  raise,
  out_of_memory,
  load,
  allocate,
  write,
  read,
  ignore,
  on,
  mark,
  print,
  hostname,
  mpi_init,
  mpi_barrier,
  mpi_finalize,
  mpi_abort,
  mpi_spawn,
  mpi_disconnect,
  pmi_init,
  pmi_finalize,
  pmi_abort,
  put,
  get,
  fence,
  barrier,
  put_node_attr,
  get_node_attr,
  get_job_attr,
  publish,
  lookup,
  unpublish,
  ring,
  pmi_spawn,
  job_connect,
  job_disconnect,
  create_kvs,
  destroy_kvs,
  get_by_index,
  get_preput,
};

// These rely on the order above.
constexpr bool calls_library(Verb verb) { return verb >= Verb::mpi_init; }
constexpr bool calls_mpi(Verb verb) { return verb >= Verb::mpi_init && verb < Verb::pmi_init; }

constexpr bool is_init(Verb verb) { return verb == Verb::mpi_init || verb == Verb::pmi_init; }
constexpr bool is_finalize(Verb verb) { return verb == Verb::mpi_finalize || verb == Verb::pmi_finalize; }
constexpr bool is_abort(Verb verb) { return verb == Verb::mpi_abort || verb == Verb::pmi_abort; }

enum class Peers : std::uint8_t { one, neighbours, all };

struct Launch {
  std::string program;
  Rank ranks = 0;
};

struct Preput {
  std::string key;
  std::string value;
};

// Each verb uses the fields that its syntax names.
struct Step {
  Verb verb = Verb::hang;
  bool first_attempt_only = false;
  bool wait = false;
  bool from_workload = false;  // in place of `duration`
  Peers peers = Peers::one;
  Signal signal = Signal::term;
  int number = 0;  // an exit code, a PMI version, a rank or an index
  Duration duration{};
  Duration checkpoint_period = never;
  Duration checkpoint_time{};
  Bytes size = 0;
  std::string name;  // a mark, key, service or job; the text of print
  std::string value;
  std::vector<Launch> launches;
  std::vector<Preput> preputs;
  std::string text;  // as written
};

// Throws InputError, with the nearest valid name if the step is unknown.
Step parse_step(std::string_view text);

struct StepSyntax {
  std::string_view name;
  std::string_view arguments;  // "KEY SIZE"
  std::string_view help;
};

// Every step, for the docs and the schema.
std::vector<StepSyntax> step_syntax();

}  // namespace launchsim::rank
