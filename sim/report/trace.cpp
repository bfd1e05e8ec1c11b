#include "sim/report/trace.h"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "sim/report/event_fields.h"
#include "sim/report/json_text.h"

namespace launchsim {

void TraceWriter::observe(const Event& event) {
  line_.clear();
  fmt::format_to(std::back_inserter(line_), R"({{"id":{},"time_s":{}.{:09})", event.id, event.time / 1s,
                 (event.time % 1s).count());
  if (const ProcessInfo* process = event.process) {
    host("host", process->host);
    text("process", process->name);
    number("pid", index_of(process->id));
    if (process->role == Role::rank) number("rank", process->rank);
    if (process->command != CommandId::none) text("command", catalog_.command_name(process->command));
    if (std::holds_alternative<fact::Started>(event.fact)) number("parent_pid", index_of(process->parent));
  }
  list_fields(event.fact, *this);
  number("cause", event.cause);
  number("origin", event.origin);
  if (event.milestone) flag("milestone", true);
  file_.write(line_ += "}\n");
}

void TraceWriter::text(const char* key, std::string_view value) {
  begin_member(key);
  const auto needs_no_escape = [](char letter) {
    return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
  };
  if (std::all_of(value.begin(), value.end(), needs_no_escape)) {
    line_.append(1, '"').append(value).append(1, '"');
  } else {
    line_ += json_text(value);
  }
}

void TraceWriter::number(const char* key, std::int64_t value) {
  begin_member(key);
  line_ += fmt::format_int(value).c_str();
}

void TraceWriter::flag(const char* key, bool value) {
  begin_member(key);
  line_ += value ? "true" : "false";
}

void TraceWriter::begin_member(const char* key) { line_.append(",\"").append(key).append("\":"); }

}  // namespace launchsim
