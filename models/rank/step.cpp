#include "models/rank/step.h"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include "models/core/errors.h"
#include "models/core/quantity.h"
#include "models/core/text.h"

namespace launchsim::rank {
namespace {

constexpr std::string_view first_attempt = "first_attempt";
constexpr Bytes largest_value = Bytes{1} << 30;
constexpr int most_spawned_ranks = 10'000'000;

// The words after a step's name.
class Arguments {
 public:
  Arguments(std::string_view text, const StepSyntax& syntax) : rest_(trimmed(text)), syntax_(syntax) {}

  bool empty() const { return rest_.empty(); }
  std::string_view peek() const { return rest_.substr(0, rest_.find_first_of(" \t")); }
  std::string_view rest() { return std::exchange(rest_, {}); }

  std::string_view word() {
    if (empty()) refuse("an argument is missing");
    const std::string_view next = peek();
    rest_ = trimmed(rest_.substr(next.size()));
    return next;
  }
  std::string_view quantity() {
    if (empty()) refuse("an argument is missing");
    return rest();
  }
  int number(int low, int high) {
    const std::string_view text = word();
    const auto value = parse_integer<int>(text);
    if (!value || *value < low || *value > high)
      refuse(fmt::format("'{}' is not a number from {} to {}", text, low, high));
    return *value;
  }
  Signal signal() {
    const std::string_view text = word();
    const auto value = parse_signal(text);
    if (!value) refuse(fmt::format("'{}' is not a signal", text));
    return *value;
  }
  Signal catchable_signal() {
    const Signal value = signal();
    if (value == Signal::kill || value == Signal::stop) refuse("KILL and STOP cannot be caught or ignored");
    return value;
  }
  bool accept(std::string_view keyword) { return peek() == keyword && !word().empty(); }
  Launch launch() {
    const std::string_view program = word();
    return {std::string(program), static_cast<Rank>(number(1, most_spawned_ranks))};
  }

  [[noreturn]] void refuse(std::string_view why) const {
    throw InputError(
        fmt::format("{}; the form is '{}'", why, trimmed(fmt::format("{} {}", syntax_.name, syntax_.arguments))));
  }

 private:
  std::string_view rest_;
  const StepSyntax& syntax_;
};

void read_nothing(Arguments& /*arguments*/, Step& /*step*/) {}
void read_duration(Arguments& arguments, Step& step) { step.duration = parse_duration(arguments.quantity()); }
void read_size(Arguments& arguments, Step& step) { step.size = parse_size(arguments.quantity()); }
void read_code(Arguments& arguments, Step& step) { step.number = arguments.number(INT32_MIN, INT32_MAX); }
void read_index(Arguments& arguments, Step& step) { step.number = arguments.number(0, INT32_MAX); }
void read_signal(Arguments& arguments, Step& step) { step.signal = arguments.signal(); }
void read_ignored(Arguments& arguments, Step& step) { step.signal = arguments.catchable_signal(); }
void read_name(Arguments& arguments, Step& step) { step.name = arguments.word(); }
void read_text(Arguments& arguments, Step& step) { step.name = arguments.rest(); }
void read_version(Arguments& arguments, Step& step) { step.number = arguments.empty() ? 2 : arguments.number(1, 2); }
void read_launch(Arguments& arguments, Step& step) { step.launches.push_back(arguments.launch()); }

void read_handler(Arguments& arguments, Step& step) {
  step.signal = arguments.catchable_signal();
  if (!arguments.accept("exit")) arguments.refuse("'exit' must follow the signal");
  read_code(arguments, step);
}

void read_work(Arguments& arguments, Step& step) {
  step.from_workload = arguments.accept("$RUN_TIME");
  if (!step.from_workload) step.duration = parse_duration(arguments.word());
  if (!arguments.accept("every")) return;
  step.checkpoint_period = parse_duration(arguments.word());
  if (step.checkpoint_period < 1s) arguments.refuse("checkpoints are at least 1s apart");
  if (arguments.accept("takes")) step.checkpoint_time = parse_duration(arguments.word());
}

void read_pair(Arguments& arguments, Step& step) {
  step.name = arguments.word();
  step.value = arguments.word();
}

void read_put(Arguments& arguments, Step& step) {
  step.name = arguments.word();
  step.size = parse_size(arguments.quantity());
  if (step.size > largest_value) arguments.refuse(fmt::format("a value is at most {}", format_size(largest_value)));
}

void read_get(Arguments& arguments, Step& step) {
  step.name = arguments.word();
  if (arguments.accept("all")) {
    step.peers = Peers::all;
  } else if (arguments.accept("neighbours") || arguments.accept("neighbors")) {
    step.peers = Peers::neighbours;
  } else {
    read_index(arguments, step);
  }
}

void read_awaited(Arguments& arguments, Step& step) {
  step.name = arguments.word();
  step.wait = arguments.accept("wait");
}

void read_spawn(Arguments& arguments, Step& step) {
  read_launch(arguments, step);
  while (!arguments.empty()) {
    const std::size_t equals = arguments.peek().find('=');
    if (equals == std::string_view::npos) {
      read_launch(arguments, step);
    } else {
      const std::string_view pair = arguments.word();
      step.preputs.push_back({std::string(pair.substr(0, equals)), std::string(pair.substr(equals + 1))});
    }
  }
}

struct Form {
  Verb verb;
  void (*read)(Arguments&, Step&);
  StepSyntax syntax;
};

constexpr auto forms = std::to_array<Form>({
    {Verb::sleep, read_duration, {"sleep", "DURATION", "Waits until that much time has passed, stopped or not."}},
    {Verb::work,
     read_work,
     {"work", "DURATION|$RUN_TIME [every DURATION [takes DURATION]]",
      "Computes for that long, with a checkpoint `every` so often. A restarted job carries on from the last one."}},
    {Verb::hang, read_nothing, {"hang", "", "Waits for ever."}},
    {Verb::exit, read_code, {"exit", "CODE", "Exits with that code."}},
    {Verb::raise, read_signal, {"raise", "SIGNAL", "Sends the signal to itself."}},
    {Verb::out_of_memory,
     read_nothing,
     {"out_of_memory", "", "Is killed by the kernel for exceeding its memory limit."}},
    {Verb::load,
     read_size,
     {"load", "SIZE", "Waits until its node has a program of that size from its file server, if it has one."}},
    {Verb::allocate, read_size, {"allocate", "SIZE", "Grows or shrinks to that much memory, for Open MPI's sensor."}},
    {Verb::write, read_name, {"write", "FILE", "Appends to a file of its node, for Open MPI's sensor."}},
    {Verb::read, read_name, {"read", "FILE", "Reads such a file."}},
    {Verb::ignore, read_ignored, {"ignore", "SIGNAL", "Ignores the signal from here on."}},
    {Verb::on, read_handler, {"on", "SIGNAL exit CODE", "From here on, exits with that code on the signal."}},
    {Verb::mark, read_name, {"mark", "NAME", "Names this instant, for triggers and expectations."}},
    {Verb::print, read_text, {"print", "TEXT", "Writes a line of output."}},
    {Verb::hostname, read_nothing, {"hostname", "", "Writes the name of its host."}},
    {Verb::mpi_init, read_nothing, {"mpi_init", "", "MPI_Init: MPICH over PMI-1, or Open MPI over PMIx."}},
    {Verb::mpi_barrier, read_nothing, {"mpi_barrier", "", "MPI_Barrier, between the ranks themselves."}},
    {Verb::mpi_finalize, read_nothing, {"mpi_finalize", "", "MPI_Finalize."}},
    {Verb::mpi_abort, read_code, {"mpi_abort", "CODE", "MPI_Abort."}},
    {Verb::mpi_spawn, read_launch, {"mpi_spawn", "PROGRAM RANKS", "MPI_Comm_spawn by this rank alone."}},
    {Verb::mpi_disconnect,
     read_nothing,
     {"mpi_disconnect", "", "Disconnects from the latest children, or else from the parent."}},
    {Verb::pmi_init,
     read_version,
     {"pmi_init", "[1]", "Connects as a bare client: libpmi2 (with 1, PMI-1) or libpmix."}},
    {Verb::pmi_finalize, read_nothing, {"pmi_finalize", "", "Disconnects from the server."}},
    {Verb::pmi_abort, read_code, {"pmi_abort", "CODE", "Asks the server to abort the job."}},
    {Verb::put, read_put, {"put", "KEY SIZE", "Publishes this rank's value for the key."}},
    {Verb::get,
     read_get,
     {"get", "KEY all|neighbours|RANK", "Reads the values of all ranks, the two adjacent ones, or one."}},
    {Verb::fence, read_nothing, {"fence", "", "A fence that collects data."}},
    {Verb::barrier, read_nothing, {"barrier", "", "A fence that does not; the same as fence in PMI-1 and PMI-2."}},
    {Verb::put_node_attr, read_pair, {"put_node_attr", "KEY VALUE", "PMI-2: sets an attribute of this node."}},
    {Verb::get_node_attr,
     read_awaited,
     {"get_node_attr", "KEY [wait]", "PMI-2: prints an attribute of this node, waiting for it if asked."}},
    {Verb::get_job_attr, read_name, {"get_job_attr", "KEY", "PMI-2: prints an attribute of the job."}},
    {Verb::publish, read_pair, {"publish", "SERVICE PORT", "Adds a name to srun's table."}},
    {Verb::lookup, read_name, {"lookup", "SERVICE", "Prints the port of a published name."}},
    {Verb::unpublish, read_name, {"unpublish", "SERVICE", "Removes a name."}},
    {Verb::ring, read_nothing, {"ring", "", "PMI-2: prints this rank's ring position and neighbours."}},
    {Verb::pmi_spawn,
     read_spawn,
     {"pmi_spawn", "PROGRAM RANKS [PROGRAM RANKS]... [KEY=VALUE]...", "Starts a child job with those pre-puts."}},
    {Verb::job_connect, read_name, {"job_connect", "JOB", "PMI-2: connects to a job."}},
    {Verb::job_disconnect, read_name, {"job_disconnect", "JOB", "PMI-2: disconnects from a job."}},
    {Verb::create_kvs, read_nothing, {"create_kvs", "", "PMI-1: makes a key space and prints its name."}},
    {Verb::destroy_kvs, read_name, {"destroy_kvs", "NAME", "PMI-1: removes a key space."}},
    {Verb::get_by_index, read_index, {"get_by_index", "INDEX", "PMI-1: prints the entry at that position."}},
    {Verb::get_preput,
     read_name,
     {"get_preput", "KEY", "Prints the value of a key that belongs to no rank, such as a pre-put."}},
});

std::string_view first_word(std::string_view text) { return text.substr(0, text.find_first_of(" \t")); }

const Form& form_named(std::string_view name) {
  const auto* form = std::ranges::find(forms, name, [](const Form& each) { return each.syntax.name; });
  if (form != forms.end()) return *form;
  std::vector<std::string_view> names;
  for (const StepSyntax& syntax : step_syntax()) names.push_back(syntax.name);
  throw InputError(unknown_name("step", name, names));
}

}  // namespace

Step parse_step(std::string_view text) {
  Step step;
  text = trimmed(text);
  step.text = text;
  while (first_word(text) == first_attempt) {
    step.first_attempt_only = true;
    text = trimmed(text.substr(first_attempt.size()));
  }
  if (text.empty())
    throw InputError(step.first_attempt_only ? "a step must follow first_attempt" : "the step is empty");

  const Form& form = form_named(first_word(text));
  Arguments arguments(text.substr(form.syntax.name.size()), form.syntax);
  step.verb = form.verb;
  form.read(arguments, step);
  if (!arguments.empty()) arguments.refuse(fmt::format("'{}' is left over", arguments.rest()));
  return step;
}

std::vector<StepSyntax> step_syntax() {
  std::vector<StepSyntax> all;
  all.reserve(forms.size() + 1);
  for (const Form& form : forms) all.push_back(form.syntax);
  all.push_back({first_attempt, "STEP", "STEP, unless the job or rank has been restarted."});
  return all;
}

}  // namespace launchsim::rank
