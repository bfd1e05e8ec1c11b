#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "models/core/text.h"
#include "models/pmi/server.h"

namespace launchsim::pmi {
namespace {

constexpr std::string_view netinfo_key = "PMI_netinfo_of_task";
constexpr char space_separator = '\n';  // which no PMI-1 key can hold

std::string owned(Field field) { return std::string(field.value_or("")); }

// Hosts have no addresses in the model, so each gets one from its position.
std::string network_of(const Context& os) {
  const std::size_t address = index_of(os.host()) + 1;
  return fmt::format("({},(eth0,IP_V4,10.{}.{}.{}))", os.host_name(os.host()), address >> 16, (address >> 8) & 0xff,
                     address & 0xff);
}

}  // namespace

void Server::serve(const Call& call) {
  const Fields& fields = call.fields;
  if (!is_implemented(call.command)) {
    return host_.complain(fmt::format("{} is not implemented, so rank {} gets no reply",
                                      request_name(dialect().version, call.command), rank_of(call.local)));
  }
  switch (call.command) {
    case Command::init:
      return;
    case Command::full_init:
      return full_init(call);
    case Command::maxes:
    case Command::app_number:
      return respond(call);
    case Command::universe_size:
      return respond(call, rc::success, {.value = std::to_string(job_->layout->rank_count())});
    case Command::job_name:
      return respond(call, rc::success, {.job = version_ == Version::pmi1 ? job_->space_name : job_->id});
    case Command::put:
      return put(call);
    case Command::get:
      return get(call);
    case Command::fence:
      return enter_fence(call);
    case Command::finalize:
      respond(call);
      clients_[call.local].closed = true;
      return;
    case Command::abort:
      if (version_ == Version::pmi1 || fields.flag == truth(true)) host_.abort(rank_of(call.local));
      return;
    case Command::publish:
    case Command::unpublish:
    case Command::lookup:
      return host_.name(call.asker(), {call.command, owned(fields.key), owned(fields.value)});
    case Command::spawn:
      return spawn(call);
    case Command::create_kvs:
      return create_space(call);
    case Command::destroy_kvs:
      return destroy_space(call);
    case Command::get_by_index:
      return get_by_index(call);
    case Command::put_node_attr:
      return put_node_attribute(call);
    case Command::get_node_attr:
      return get_node_attribute(call);
    case Command::get_job_attr:
      return get_job_attribute(call);
    case Command::ring:
      return host_.ring(call.asker(), {parse_integer<std::uint32_t>(fields.number.value_or("")).value_or(0),
                                       owned(fields.key), owned(fields.value)});
    case Command::job_connect:
    case Command::job_disconnect:
      return connect_job(call);
  }
}

void Server::respond(const Call& call, int code, const Fields& fields) {
  Reply reply{call.command, code, fields};
  if (!job_->quirks.thrid_not_echoed) reply.fields.thread = call.fields.thread;
  send(call.local, reply);
}

bool Server::is_implemented(Command command) const {
  if (command == Command::job_connect || command == Command::job_disconnect) return !job_->quirks.no_job_connect;
  const bool on_spaces =
      command == Command::create_kvs || command == Command::destroy_kvs || command == Command::get_by_index;
  return !on_spaces || !job_->quirks.no_kvs_commands;
}

int Server::check_lengths(const Call& call) const {
  if (job_->quirks.lengths_unchecked) return rc::success;
  if (call.fields.key.value_or("").size() > longest_key) return rc::invalid_key_length;
  const bool cut_short = call.line.unread().starts_with("value=");
  return cut_short || call.fields.value.value_or("").size() > longest_value ? rc::invalid_value_length : rc::success;
}

void Server::full_init(const Call& call) {
  const bool whole = call.fields.job && call.fields.number && call.fields.flag;
  if (!whole) host_.complain(fmt::format("rank {} left a field out of fullinit", rank_of(call.local)));
  const fmt::format_int rank(rank_of(call.local));
  const fmt::format_int size(job_->layout->rank_count());
  respond(call, whole ? rc::success : rc::invalid_argument,
          {.job = job_->spawner_id, .value = size.c_str(), .number = rank.c_str(), .flag = truth(job_->verbose)});
}

// What keys in that space begin with: nothing, unless create_kvs made it. No value if it has been destroyed.
std::optional<std::string> Server::space_prefix(Field space) const {
  const auto created = job_->created_spaces.find(space.value_or(""));
  if (created == job_->created_spaces.end()) return "";
  return created->second ? std::optional(created->first + space_separator) : std::nullopt;
}

void Server::put(const Call& call) {
  const Fields& fields = call.fields;
  if (const int code = check_lengths(call); code != rc::success) return respond(call, code);
  const std::optional<std::string> prefix = space_prefix(fields.job);
  if (!prefix) return respond(call, rc::invalid_argument);

  if (!fields.key || !fields.value) {
    report_loss(call.local, call.line.unread().starts_with("value=")
                                ? "made a put too long for the server, which acknowledged and dropped it"
                                : "made a malformed put, which the server acknowledged and dropped");
    return respond(call);
  }
  if (!call.line.unread().empty()) report_loss(call.local, "put a value that the server cut at a separator");
  if (!puts_) puts_ = std::make_shared<Batch>();
  prefix->empty() ? puts_->add(*fields.key, *fields.value) : puts_->add(*prefix + owned(fields.key), *fields.value);
  respond(call);
}

void Server::get(const Call& call) {
  if (const int code = check_lengths(call); code != rc::success) return respond(call, code);
  const std::string_view key = call.fields.key.value_or("");
  Field value;
  if (extras_ && extras_->connected.contains(call.fields.job.value_or(""))) {
    const KeySpace& keys = extras_->connected.at(owned(call.fields.job))->keys;
    value = keys.get(key, keys.latest());
  } else if (const std::optional<std::string> prefix = space_prefix(call.fields.job)) {
    value = prefix->empty() ? job_->keys.get(key, generation_) : job_->keys.get(*prefix + owned(key), generation_);
  }
  respond(call, value || version_ == Version::pmi2 ? rc::success : rc::not_found, {.value = value});
}

void Server::enter_fence(const Call& call) {
  if (std::exchange(clients_[call.local].in_fence, true)) return;
  if (call.fields.thread && !job_->quirks.thrid_not_echoed) extras().fence_threads[call.local] = *call.fields.thread;
  if (++in_fence_ < clients_.size()) return;
  os_.record(fact::FenceEntered{});
  host_.fence(std::exchange(puts_, nullptr));
}

void Server::end_fence(Generation generation) {
  generation_ = generation;
  leave_fence({Command::fence});
}

void Server::fail_fence(std::string_view why) {
  std::string text(why);
  if (version_ == Version::pmi1) std::ranges::replace(text, ' ', '_');
  leave_fence({Command::fence, rc::fail, {.error = text}});
}

void Server::leave_fence(const Reply& reply) {
  in_fence_ = 0;
  const std::string bytes = encode(dialect(), reply);
  for (std::uint32_t local = 0; local < clients_.size(); ++local) {
    Client& client = clients_[local];
    if (!std::exchange(client.in_fence, false) || client.closed) continue;
    if (extras_ && extras_->fence_threads.contains(local)) {
      answer({local, extras_->fence_threads.extract(local).mapped()}, reply);
    } else {
      os_.write(client.process, bytes);
    }
  }
}

void Server::spawn(const Call& call) {
  const SpawnReading reading = decode_spawn(dialect().version, call.line, extras().partial_spawns[call.local]);
  if (reading == SpawnReading::partial) return;
  const auto request = extras().partial_spawns.extract(call.local);
  if (reading == SpawnReading::whole) return host_.spawn(call.asker(), request.mapped());
  host_.complain(fmt::format("rank {} sent a malformed spawn", rank_of(call.local)));
  respond(call, rc::invalid_arguments, {.error = version_ == Version::pmi2 ? "invalid command" : "invalid_command"});
}

void Server::create_space(const Call& call) {
  const std::string name = fmt::format("{}-kvs{}", job_->space_name, job_->created_spaces.size() + 1);
  job_->created_spaces[name] = true;
  respond(call, rc::success, {.job = name});
}

void Server::destroy_space(const Call& call) {
  const auto space = job_->created_spaces.find(call.fields.job.value_or(""));
  const bool existed = space != job_->created_spaces.end() && std::exchange(space->second, false);
  respond(call, existed ? rc::success : rc::invalid_argument);
}

void Server::get_by_index(const Call& call) {
  const std::optional<std::string> prefix = space_prefix(call.fields.job);
  const auto first = parse_integer<std::size_t>(call.fields.number.value_or(""));
  if (!prefix || !first) return respond(call, rc::invalid_argument);
  for (std::size_t index = *first; index < job_->keys.size(generation_); ++index) {
    const auto [key, value] = job_->keys.at(index);
    const bool in_space =
        key.starts_with(*prefix) && key.find(space_separator, prefix->size()) == std::string_view::npos;
    if (!in_space || !job_->keys.is_current(index, generation_)) continue;
    return respond(call, rc::success,
                   {.key = key.substr(prefix->size()), .value = value, .number = std::to_string(index + 1)});
  }
  respond(call, rc::not_found, {.error = "no_more_keyvals"});
}

void Server::put_node_attribute(const Call& call) {
  if (const int code = check_lengths(call); code != rc::success) return respond(call, code);
  const std::string key = owned(call.fields.key);
  const std::string& value = extras().attributes.try_emplace(key, owned(call.fields.value)).first->second;
  auto& waiters = extras().attribute_waiters;
  const auto [oldest, end] = waiters.equal_range(key);
  for (auto waiter = end; waiter != oldest;)
    answer((--waiter)->second, {Command::get_node_attr, rc::success, {.value = value}});
  waiters.erase(oldest, end);
  respond(call);
}

void Server::get_node_attribute(const Call& call) {
  if (const int code = check_lengths(call); code != rc::success) return respond(call, code);
  const auto found = extras().attributes.find(call.fields.key.value_or(""));
  if (found != extras().attributes.end()) return respond(call, rc::success, {.value = found->second});
  if (call.fields.flag != truth(true)) return respond(call);
  extras().attribute_waiters.emplace(owned(call.fields.key), call.asker());
}

void Server::get_job_attribute(const Call& call) {
  const std::string_view key = call.fields.key.value_or("");
  std::optional<std::string> value;
  if (key == mapping_key) {
    value = job_->mapping;
  } else if (key == "universeSize") {
    value = std::to_string(job_->layout->rank_count());
  } else if (key == "mpi_reserved_ports") {
    value = job_->reserved_ports;
  } else if (key == netinfo_key || (job_->quirks.netinfo_for_later_keys && key > netinfo_key)) {
    value = network_of(os_);
  }
  respond(call, rc::success, {.value = value});
}

void Server::connect_job(const Call& call) {
  const std::string id = owned(call.fields.job);
  const auto member = job_->family->find(id);
  const std::shared_ptr<const Job> other = member != job_->family->end() ? member->second.lock() : nullptr;
  if (call.command == Command::job_disconnect) {
    const bool known = extras().connected.erase(id) > 0 || other;
    return known ? respond(call) : respond(call, rc::invalid_argument, {.error = "no such job"});
  }
  if (!other) return respond(call, rc::invalid_argument, {.error = "no such job"});
  if (other != job_) extras().connected[id] = other;
  respond(call, rc::success, {.flag = truth(false)});
}

}  // namespace launchsim::pmi
