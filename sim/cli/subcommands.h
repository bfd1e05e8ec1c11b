// To add a subcommand, write one file, declare it here and list it in main.cpp.
#pragma once

#include <functional>
#include <string_view>

#include "sim/run/outcome.h"
#include "sim/run/run.h"

namespace CLI {
class App;
}

namespace launchsim::cli {

// What a subcommand does once its arguments are parsed.
using Action = std::function<Status()>;

// Each declares its arguments on `command`.
Action declare_run(CLI::App& command);
Action declare_explain(CLI::App& command);
Action declare_fuzz(CLI::App& command);
Action declare_test(CLI::App& command);
Action declare_sweep(CLI::App& command);
Action declare_merge(CLI::App& command);
Action declare_calibrate(CLI::App& command);
Action declare_describe(CLI::App& command);
Action declare_schema(CLI::App& command);
Action declare_examples(CLI::App& command);
Action declare_states(CLI::App& command);
Action declare_completion(CLI::App& command);

}  // namespace launchsim::cli
