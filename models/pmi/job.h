// What the PMI servers of one launch have in common.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "models/core/layout.h"
#include "models/pmi/key_space.h"

namespace launchsim::pmi {

// Where Slurm's server departs from the protocol.
struct ServerQuirks {
  bool read_is_command = true;
  bool no_kvs_commands = true;
  bool no_job_connect = true;
  bool semicolon_cuts_value = true;
  bool thrid_not_echoed = true;
  bool lengths_unchecked = true;
  bool netinfo_for_later_keys = true;
  bool partial_frame_stalls_node = true;
};

struct Job;
using Family = std::map<std::string, std::weak_ptr<Job>, std::less<>>;  // jobs related by spawning, by id

inline constexpr std::string_view mapping_key = "PMI_process_mapping";

struct Job {
  std::string id;          // PMI_JOBID
  std::string space_name;  // PMI-1's kvsname
  std::optional<std::string> spawner_id;
  std::shared_ptr<const Layout> layout;
  std::string mapping;
  std::optional<std::string> reserved_ports;
  bool verbose = false;
  ServerQuirks quirks;
  Duration request_cost{};

  KeySpace keys;
  std::map<std::string, bool, std::less<>> created_spaces;  // by create_kvs; false once destroyed
  std::shared_ptr<Family> family = std::make_shared<Family>();
  bool loss_reported = false;
  bool end_explained = false;
};

}  // namespace launchsim::pmi
