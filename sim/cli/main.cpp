#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "sim/cli/subcommands.h"
#include "sim/formats/files.h"
#include "sim/run/provenance.h"

namespace launchsim::cli {
namespace {

struct Subcommand {
  const char* name;
  Action (*declare)(CLI::App&);
};

constexpr std::array subcommands{
    Subcommand{"run", declare_run},
    Subcommand{"explain", declare_explain},
    Subcommand{"fuzz", declare_fuzz},
    Subcommand{"test", declare_test},
    Subcommand{"sweep", declare_sweep},
    Subcommand{"merge", declare_merge},
    Subcommand{"calibrate", declare_calibrate},
    Subcommand{"describe", declare_describe},
    Subcommand{"schema", declare_schema},
    Subcommand{"examples", declare_examples},
    Subcommand{"states", declare_states},
    Subcommand{"completion", declare_completion},
};

Status dispatch(int argc, char** argv) {
  CLI::App app("Simulates Slurm and Open MPI launching jobs on a cluster, with faults.", "launchsim");
  app.set_version_flag("--version", fmt::format("launchsim {}", version()));
  app.footer(R"(Examples:
  launchsim run --nodes 8 --fault power_off:n3@5s -- srun --mpi=pmix -N8 mpi_work
  launchsim run hang --report hang.html
  launchsim run --help)");
  app.require_subcommand(1);
  std::vector<std::string_view> names;
  std::vector<Action> actions;
  for (const Subcommand& subcommand : subcommands) {
    names.emplace_back(subcommand.name);
    actions.push_back(subcommand.declare(*app.add_subcommand(subcommand.name)));
  }
  if (argc > 1 && argv[1][0] != '-') position_of("subcommand", argv[1], names);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ExtrasError& error) {
    const bool running = app.got_subcommand("run");
    throw InputError(
        fmt::format("{}; see --help{}", error.what(), running ? ". A command to simulate goes after --" : ""));
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? Status::passed : Status::bad_input;
  }
  return actions[position_of("subcommand", app.get_subcommands().front()->get_name(), names)]();
}

// Output that could not be written must not pass for success.
Status dispatch_and_flush(int argc, char** argv) {
  const auto unwritable = [] { return InputError(fmt::format("cannot write the output: {}", std::strerror(errno))); };
  try {
    const Status status = dispatch(argc, argv);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) throw unwritable();
    return status;
  } catch (const std::system_error&) {
    if (std::ferror(stdout) != 0) throw unwritable();
    throw;
  }
}

void leave_no_drafts_on(int signal) {
  const auto before = std::signal(signal, [](int caught) {
    remove_drafts();
    std::signal(caught, SIG_DFL);
    std::raise(caught);
  });
  if (before == SIG_IGN) std::signal(signal, SIG_IGN);  // as under nohup
}

}  // namespace
}  // namespace launchsim::cli

int main(int argc, char** argv) {
  using namespace launchsim;
  // These would end the tool without a word. Unlike SIG_IGN, a handler is not passed on to programs that it starts.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, [](int) {});
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) cli::leave_no_drafts_on(signal);
  const Outcome outcome = outcome_of([&] { return Outcome{cli::dispatch_and_flush(argc, argv)}; });
  if (!outcome.text.empty()) std::fputs(fmt::format("launchsim: {}\n", outcome.text).c_str(), stderr);
  std::fflush(stdout);
  // SimGrid's exit handlers would take the whole platform apart.
  std::_Exit(static_cast<int>(outcome.status));
}
