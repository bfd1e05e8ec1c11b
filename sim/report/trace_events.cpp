#include "sim/report/trace_events.h"

#include <fmt/core.h>

#include "sim/report/event_fields.h"
#include "sim/report/json_members.h"

namespace launchsim {
namespace {

// An event is called by its kind and its first text: "send REQUEST_PING".
struct TitledMembers : JsonMembers {
  using JsonMembers::JsonMembers;

  void kind(const char* name) { title = name; }
  void text(const char* key, std::string_view value) {
    constexpr std::size_t longest = 40;
    if (title.find(' ') == std::string::npos) title.append(" ").append(value.substr(0, longest));
    JsonMembers::text(key, value);
  }

  std::string title;
};

}  // namespace

TraceEventWriter::TraceEventWriter(const Hosts& hosts, OutputFile& file)
    : hosts_(hosts), file_(file), introduced_(hosts.cluster().hosts.size()) {
  file_.write(R"({"displayTimeUnit":"ns","traceEvents":[)"
              "\n"
              R"({"ph":"M","ts":0,"pid":0,"tid":0,"name":"process_name","args":{"name":"scenario"}})");
}

void TraceEventWriter::observe(const Event& event) {
  if (std::holds_alternative<fact::Started>(event.fact)) introduce(event);
  std::string arguments = fmt::format(R"(,"args":{{"id":{},"cause":{})", event.id, event.cause);
  TitledMembers members(hosts_, arguments);
  list_fields(event.fact, members);
  arguments += '}';
  if (event.process == nullptr) return add(event, 'i', members.title, R"(,"s":"g")" + arguments);
  // A slice of no length, since an arrow has to start and end in one.
  add(event, 'X', members.title, R"(,"dur":0)" + arguments);
  if (const auto* sent = std::get_if<fact::Sent>(&event.fact)) {
    add(event, 's', in_flight_[event.id] = sent->message, fmt::format(R"(,"cat":"message","id":{})", event.id));
  } else if (std::holds_alternative<fact::Received>(event.fact)) {
    const auto message = in_flight_.extract(event.cause);
    if (message) add(event, 'f', message.mapped(), fmt::format(R"(,"cat":"message","id":{},"bp":"e")", event.cause));
  } else if (std::holds_alternative<fact::Exited>(event.fact)) {
    add(event, 'E', event.process->name);
  }
}

void TraceEventWriter::finish() { file_.write("\n]}\n"); }

void TraceEventWriter::introduce(const Event& event) {
  const ProcessInfo& process = *event.process;
  const auto name_as = [&](const char* what, std::string_view name) {
    std::string arguments = R"(,"args":{"id":0)";
    JsonMembers(hosts_, arguments).text("name", name);
    add(event, 'M', what, arguments + '}');
  };
  if (!introduced_[index_of(process.host)]) name_as("process_name", hosts_[process.host].name);
  introduced_[index_of(process.host)] = true;
  const std::string rank = process.role == Role::rank ? fmt::format(" rank {}", process.rank) : "";
  name_as("thread_name", std::string(process.name) + rank);
  add(event, 'B', process.name);
}

void TraceEventWriter::add(const Event& event, char phase, std::string_view name, std::string_view members) {
  const ProcessInfo* process = event.process;
  // Viewers take a thread whose id is its process's for the main one, so the two never share a number.
  const std::size_t pid = process != nullptr ? index_of(process->host) + 1 : 0;
  const std::size_t tid = process != nullptr ? introduced_.size() + index_of(process->id) : 0;
  std::string line = fmt::format(",\n{{\"ph\":\"{}\",\"ts\":{}.{:03},\"pid\":{},\"tid\":{}", phase, event.time / 1us,
                                 (event.time % 1us).count(), pid, tid);
  JsonMembers(hosts_, line).text("name", name);
  file_.write(line.append(members) += '}');
}

}  // namespace launchsim
