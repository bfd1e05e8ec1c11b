#include "sim/report/trace.h"

#include <fmt/format.h>

#include "sim/report/event_fields.h"
#include "sim/report/json_members.h"

namespace launchsim {

void TraceWriter::observe(const Event& event) {
  line_.clear();
  JsonMembers members(catalog_.hosts(), line_);
  fmt::format_to(std::back_inserter(line_), R"({{"id":{},"time_s":{}.{:09})", event.id, event.time / 1s,
                 (event.time % 1s).count());
  if (const ProcessInfo* process = event.process) {
    members.host("host", process->host);
    members.text("process", process->name);
    members.number("pid", index_of(process->id));
    if (process->role == Role::rank) members.number("rank", process->rank);
    if (process->command != CommandId::none) members.text("command", catalog_.command_name(process->command));
    if (std::holds_alternative<fact::Started>(event.fact)) members.number("parent_pid", index_of(process->parent));
  }
  list_fields(event.fact, members);
  members.number("cause", event.cause);
  members.number("origin", event.origin);
  if (event.milestone) members.flag("milestone", true);
  file_.write(line_ += "}\n");
}

}  // namespace launchsim
