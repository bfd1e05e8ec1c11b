#include "models/slurm/commands/client.h"

#include <fmt/core.h>

#include "models/core/context.h"
#include "models/core/text.h"
#include "models/slurm/protocol/launch_plan.h"

namespace launchsim::slurm {

Client::Client(Context& os, const Installation& site, const Environment& inherited)
    : Machine(os), start_cost_(site.costs.command_start) {
  if (const auto file = inherited.find(output_file_variable); file != inherited.end()) output_file_ = file->second;
}

void Client::on_start() {
  os().busy(start_cost_);
  run();
}

void Client::print(std::string_view line) const { os().record(fact::Printed{line, output_file_}); }

void Client::complain(std::string_view text) const { print(fmt::format("{}: error: {}", os().self().name, text)); }

void Client::leave(int code, std::string_view rule) const {
  os().record(fact::ExitCodeChosen{rule});
  os().exit(WaitStatus::exited(code));
}

void Client::fail(std::string_view text) const {
  complain(text);
  leave(1, text);
}

}  // namespace launchsim::slurm
