// The MCA parameters that the model follows.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>

namespace launchsim::orte {

// Members have upstream's names, less any framework prefix. Times are whole seconds.
struct Parameters {
  std::uint32_t radix = 64;
  std::uint32_t num_concurrent = 128;
  bool no_tree_spawn = false;
  std::string plm;
  std::uint32_t sigkill_timeout = 1;
  std::uint32_t startup_timeout = 0;
  std::uint32_t keepalive_time = 300;
  std::uint32_t keepalive_intvl = 20;
  std::uint32_t keepalive_probes = 9;
  bool abort_on_non_zero_status = true;
  bool allowed_exit_without_sync = false;
  bool enable_recovery = false;
  std::uint32_t max_restarts = 0;
  bool report_launch_progress = false;
  bool allocation_required = false;
  std::string debugger_test_daemon;
  std::string default_hostfile;
  std::string rankfile;
  std::string mapping_policy;
  std::string ranking_policy;
  bool oversubscribe = false;
  bool no_oversubscribe = false;
  bool no_schedule_local = false;

  // Earlier releases.
  std::string errmgr;
  std::string fault_grp_file;
  std::uint32_t sample_rate = 0;
  std::uint32_t heartbeat_rate = 0;
  std::uint32_t proc_memory_limit = 0;
  std::uint32_t node_memory_limit = 0;
  std::string file_filename;
  bool file_check_size = false;
  bool file_check_access = false;
  bool file_check_mod = false;
  std::uint32_t file_limit = 3;
  bool ft_cr_enabled = false;
  bool forward_job_control = false;
  bool staged_execution = false;

  // In 4.1 the recovery flags only keep a failure from ending the job.
  bool recovers() const { return enable_recovery || max_restarts > 0; }
  bool restarts() const { return recovers() && errmgr == "hnp"; }
  bool follows_earlier_release() const {
    return errmgr == "hnp" || sample_rate > 0 || heartbeat_rate > 0 || ft_cr_enabled || forward_job_control ||
           staged_execution;
  }
};

struct Parameter {
  std::string_view name;
  std::variant<bool Parameters::*, std::uint32_t Parameters::*, std::string Parameters::*> member;
  std::string_view releases;  // where it lived, if 4.1 does not act on it
  std::uint32_t minimum = 0;
};

std::span<const Parameter> parameter_table();
const Parameter* find_parameter(std::string_view name);  // null if the model does not follow it
// Throws InputError.
void set_parameter(Parameters& parameters, const Parameter& parameter, std::string_view value);
bool parse_switch(std::string_view name, std::string_view value);  // throws InputError

}  // namespace launchsim::orte
