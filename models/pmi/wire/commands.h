// Requests and replies, whichever version carries them. Clients and the server share one table of their forms.
#pragma once

#include "models/pmi/wire/line.h"

namespace launchsim::pmi {

enum class Command : std::uint8_t {
  init,  // always in PMI-1's syntax
  full_init,
  maxes,
  app_number,
  universe_size,
  job_name,
  put,
  get,
  fence,
  finalize,
  abort,
  publish,
  unpublish,
  lookup,
  spawn,
  create_kvs,
  destroy_kvs,
  get_by_index,
  put_node_attr,
  get_node_attr,
  get_job_attr,
  ring,
  job_connect,
  job_disconnect,
};

// PMI2_SUCCESS, PMI2_FAIL and PMI2_ERR_*.
namespace rc {
inline constexpr int success = 0;
inline constexpr int fail = -1;
inline constexpr int not_found = 1;
inline constexpr int invalid_argument = 3;
inline constexpr int invalid_key_length = 5;
inline constexpr int invalid_value_length = 7;
inline constexpr int invalid_arguments = 10;
}  // namespace rc

// Each command uses those that its form names.
struct Fields {
  Field job;  // or key space
  Field key;  // or service; a ring's left
  Field value;
  Field number;  // a version, rank, index, exit code or ring count
  Field flag;    // TRUE or FALSE
  Field thread;
  Field error;

  bool operator==(const Fields&) const = default;
};

struct Request {
  Command command;
  Fields fields;
};

struct Reply {
  Command command;
  int rc = rc::success;
  Fields fields;
};

constexpr std::string_view truth(bool value) { return value ? "TRUE" : "FALSE"; }

// Of init and its reply.
constexpr Fields version_fields(Version version) {
  return version == Version::pmi1 ? Fields{.value = "1", .number = "1"} : Fields{.value = "0", .number = "2"};
}

// On the wire; empty if that version lacks the command.
std::string_view request_name(Version version, Command command);

// The version must have the command. A spawn request is written by spawn.h.
std::string encode(Dialect dialect, const Request& request);
std::string encode(Dialect dialect, const Reply& reply);

// Nothing if the command is unknown. The views are the line's.
std::optional<Request> decode_request(Version version, const Line& line);
// Nothing if the line is no reply to `command`.
std::optional<Reply> decode_reply(Version version, Command command, const Line& line);

}  // namespace launchsim::pmi
