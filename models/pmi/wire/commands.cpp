#include "models/pmi/wire/commands.h"

#include <array>
#include <span>

#include <fmt/format.h>

#include "models/core/errors.h"
#include "models/core/text.h"

namespace launchsim::pmi {
namespace {

// A pair on the wire: one of Fields, or a constant.
struct Slot {
  std::string_view name;
  Field Fields::*member = nullptr;
  std::string_view constant;
};

template <std::size_t most>
class Slots {
 public:
  constexpr Slots(std::initializer_list<Slot> slots = {}) {
    for (const Slot& slot : slots) slots_[size_++] = slot;
  }
  constexpr operator std::span<const Slot>() const { return {slots_.data(), size_}; }

 private:
  std::array<Slot, most> slots_{};
  std::size_t size_ = 0;
};

enum class Verdict : std::uint8_t { rc, rc_and_found, info };

struct CommandForm {
  Command command{};
  std::string_view request;
  Slots<3> request_slots;
  std::string_view reply;
  Slots<8> reply_slots;
  Verdict verdict = Verdict::rc;
};

constexpr auto job = &Fields::job;
constexpr auto key = &Fields::key;
constexpr auto value = &Fields::value;
constexpr auto number = &Fields::number;
constexpr auto flag = &Fields::flag;
constexpr Slot no_info{"infokeycount", nullptr, "0"};

// clang-format off
constexpr auto pmi1_forms = std::to_array<CommandForm>({
    {Command::get, "get", {{"kvsname", job}, {"key", key}}, "get_result", {{"value", value}}},
    {Command::put, "put", {{"kvsname", job}, {"key", key}, {"value", value}}, "put_result", {}},
    {Command::fence, "barrier_in", {}, "barrier_out", {}},
    {Command::init, "init", {{"pmi_version", number}, {"pmi_subversion", value}},
     "response_to_init", {{"pmi_version", number}, {"pmi_subversion", value}}},
    {Command::finalize, "finalize", {}, "finalize_ack", {}},
    {Command::maxes, "get_maxes", {},
     "maxes", {{"kvsname_max", nullptr, "256"}, {"keylen_max", nullptr, "64"}, {"vallen_max", nullptr, "1024"}}},
    {Command::app_number, "get_appnum", {}, "appnum", {{"appnum", nullptr, "-1"}}},
    {Command::universe_size, "get_universe_size", {}, "universe_size", {{"size", value}}},
    {Command::job_name, "get_my_kvsname", {}, "my_kvsname", {{"kvsname", job}}},
    {Command::abort, "abort", {{"exitcode", number}}, "", {}},
    {Command::publish, "publish_name", {{"service", key}, {"port", value}}, "publish_result", {}, Verdict::info},
    {Command::unpublish, "unpublish_name", {{"service", key}}, "unpublish_result", {}, Verdict::info},
    {Command::lookup, "lookup_name", {{"service", key}}, "lookup_result", {{"port", value}}, Verdict::info},
    {Command::spawn, "spawn", {}, "spawn_result", {{"jobid", job}}},
    {Command::create_kvs, "create_kvs", {}, "newkvs", {{"kvsname", job}}},
    {Command::destroy_kvs, "destroy_kvs", {{"kvsname", job}}, "kvs_destroyed", {}},
    {Command::get_by_index, "getbyidx", {{"kvsname", job}, {"idx", number}},
     "getbyidx_results", {{"nextidx", number}, {"key", key}, {"val", value}}},
});

constexpr auto pmi2_forms = std::to_array<CommandForm>({
    {Command::get, "kvs-get", {{"jobid", job}, {"srcid", nullptr, "-1"}, {"key", key}},
     "kvs-get-response", {{"value", value}}, Verdict::rc_and_found},
    {Command::put, "kvs-put", {{"key", key}, {"value", value}}, "kvs-put-response", {}},
    {Command::fence, "kvs-fence", {}, "kvs-fence-response", {}},
    {Command::full_init, "fullinit", {{"pmijobid", job}, {"pmirank", number}, {"threaded", flag}},
     "fullinit-response", {{"pmi-version", nullptr, "2"}, {"pmi-subversion", nullptr, "0"}, {"rank", number},
                           {"size", value}, {"appnum", nullptr, "-1"}, {"debugged", nullptr, "FALSE"},
                           {"pmiverbose", flag}, {"spawner-jobid", job}}},
    {Command::job_name, "job-getid", {}, "job-getid-response", {{"jobid", job}}},
    {Command::finalize, "finalize", {}, "finalize-response", {}},
    {Command::abort, "abort", {{"isworld", flag}, {"msg", value}}, "", {}},
    {Command::publish, "name-publish", {{"name", key}, {"port", value}, no_info}, "name-publish-response", {}},
    {Command::unpublish, "name-unpublish", {{"name", key}, no_info}, "name-unpublish-response", {}},
    {Command::lookup, "name-lookup", {{"name", key}, no_info}, "name-lookup-response", {{"value", value}}},
    {Command::spawn, "spawn", {}, "spawn-response", {{"jobid", job}}},
    {Command::put_node_attr, "info-putnodeattr", {{"key", key}, {"value", value}}, "info-putnodeattr-response", {}},
    {Command::get_node_attr, "info-getnodeattr", {{"key", key}, {"wait", flag}},
     "info-getnodeattr-response", {{"value", value}}, Verdict::rc_and_found},
    {Command::get_job_attr, "info-getjobattr", {{"key", key}},
     "info-getjobattr-response", {{"value", value}}, Verdict::rc_and_found},
    {Command::ring, "ring", {{"ring-count", number}, {"ring-left", key}, {"ring-right", value}},
     "ring-response", {{"ring-count", number}, {"ring-left", key}, {"ring-right", value}}},
    {Command::job_connect, "job-connect", {{"jobid", job}}, "job-connect-response", {{"kvscopy", flag}}},
    {Command::job_disconnect, "job-disconnect", {{"jobid", job}}, "job-disconnect-response", {}},
});
// clang-format on

std::span<const CommandForm> forms_of(Version version) {
  if (version == Version::pmi1) return pmi1_forms;
  return pmi2_forms;
}

const CommandForm* find_form(Version version, Command command) {
  for (const CommandForm& form : forms_of(version)) {
    if (form.command == command) return &form;
  }
  return nullptr;
}

const CommandForm& form_of(Version version, Command command) {
  const CommandForm* form = find_form(version, command);
  ensure(form != nullptr, "a PMI command is used in a version that lacks it");
  return *form;
}

std::string_view error_name(Version version) { return version == Version::pmi1 ? "msg" : "errmsg"; }

LineWriter start_line(Dialect dialect, std::string_view name, std::span<const Slot> slots, const Fields& fields) {
  std::size_t size = name.size() + 32;
  for (const Slot& slot : slots) {
    size += slot.name.size() + 2 + (slot.member != nullptr ? (fields.*slot.member).value_or("") : slot.constant).size();
  }
  LineWriter writer(dialect, name, size);
  if (fields.thread) writer.add("thrid", *fields.thread);
  return writer;
}

void write_slots(LineWriter& writer, std::span<const Slot> slots, const Fields& fields) {
  for (const Slot& slot : slots) {
    if (slot.member == nullptr) {
      writer.add(slot.name, slot.constant);
    } else if (const Field& field = fields.*slot.member) {
      writer.add(slot.name, *field);
    }
  }
}

Fields read_slots(Version version, const Line& line, std::span<const Slot> slots) {
  Fields fields;
  for (const Slot& slot : slots) {
    if (slot.member != nullptr) fields.*slot.member = line.find(slot.name);
  }
  if (version == Version::pmi2) fields.thread = line.find("thrid");
  return fields;
}

}  // namespace

std::string_view request_name(Version version, Command command) {
  const CommandForm* form = find_form(version, command);
  return form != nullptr ? form->request : std::string_view();
}

std::string encode(Dialect dialect, const Request& request) {
  const CommandForm& form = form_of(dialect.version, request.command);
  LineWriter writer = start_line(dialect, form.request, form.request_slots, request.fields);
  write_slots(writer, form.request_slots, request.fields);
  return writer.finish();
}

std::string encode(Dialect dialect, const Reply& reply) {
  const CommandForm& form = form_of(dialect.version, reply.command);
  LineWriter writer = start_line(dialect, form.reply, form.reply_slots, reply.fields);
  if (form.verdict == Verdict::info) {
    writer.add("info", reply.rc == rc::success ? "ok" : "fail");
  } else {
    const fmt::format_int code(reply.rc);
    writer.add("rc", {code.data(), code.size()});
  }
  if (form.verdict == Verdict::rc_and_found) writer.add("found", truth(reply.fields.value.has_value()));
  write_slots(writer, form.reply_slots, reply.fields);
  if (reply.fields.error) writer.add(error_name(dialect.version), *reply.fields.error);
  return writer.finish();
}

std::optional<Request> decode_request(Version version, const Line& line) {
  for (const CommandForm& form : forms_of(version)) {
    if (line.command() == form.request) return Request{form.command, read_slots(version, line, form.request_slots)};
  }
  return std::nullopt;
}

std::optional<Reply> decode_reply(Version version, Command command, const Line& line) {
  const CommandForm& form = form_of(version, command);
  if (line.command() != form.reply) return std::nullopt;
  Reply reply{command, rc::success, read_slots(version, line, form.reply_slots)};
  if (form.verdict == Verdict::info) {
    reply.rc = line.find("info") == "ok" ? rc::success : rc::not_found;
  } else {
    reply.rc = parse_integer<int>(line.find("rc").value_or("")).value_or(rc::fail);
  }
  if (reply.rc != rc::success) reply.fields.error = line.find(error_name(version));
  return reply;
}

}  // namespace launchsim::pmi
