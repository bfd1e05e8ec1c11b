#include "models/orte/parameters.h"

#include <algorithm>

#include <fmt/core.h>

#include "models/core/errors.h"
#include "models/core/overloaded.h"
#include "models/core/text.h"

namespace launchsim::orte {
namespace {

constexpr std::uint32_t largest_parameter = 100'000'000;

std::uint32_t parse_amount(const Parameter& parameter, std::string_view value) {
  const auto number = parse_integer<std::uint32_t>(value);
  if (number && *number >= parameter.minimum && *number <= largest_parameter) return *number;
  throw InputError(fmt::format("{} takes a whole number from {} to {}, not '{}'", parameter.name, parameter.minimum,
                               largest_parameter, value));
}

}  // namespace

bool parse_switch(std::string_view name, std::string_view value) {
  if (const auto truth = parse_mca_switch(value)) return *truth;
  throw InputError(fmt::format("{} takes 0, 1, true or false, not '{}'", name, value));
}

std::span<const Parameter> parameter_table() {
  using P = Parameters;
  constexpr std::string_view sensors = "1.7 to 1.10";
  constexpr std::string_view trunk = "trunk of 2010 to 2012";
  static constexpr Parameter table[] = {
      {"routed_radix", &P::radix, "", 1},
      {"plm", &P::plm},
      {"plm_rsh_num_concurrent", &P::num_concurrent, "", 1},
      {"plm_rsh_no_tree_spawn", &P::no_tree_spawn},
      {"odls_base_sigkill_timeout", &P::sigkill_timeout},
      {"orte_startup_timeout", &P::startup_timeout},
      {"oob_tcp_keepalive_time", &P::keepalive_time},
      {"oob_tcp_keepalive_intvl", &P::keepalive_intvl, "", 1},
      {"oob_tcp_keepalive_probes", &P::keepalive_probes, "", 1},
      {"orte_abort_on_non_zero_status", &P::abort_on_non_zero_status},
      {"orte_allowed_exit_without_sync", &P::allowed_exit_without_sync},
      {"orte_enable_recovery", &P::enable_recovery},
      {"orte_max_restarts", &P::max_restarts},
      {"orte_report_launch_progress", &P::report_launch_progress},
      {"orte_allocation_required", &P::allocation_required},
      {"orte_debugger_test_daemon", &P::debugger_test_daemon},
      {"orte_default_hostfile", &P::default_hostfile},
      {"rmaps_rank_file_path", &P::rankfile},
      {"rmaps_base_mapping_policy", &P::mapping_policy},
      {"rmaps_base_ranking_policy", &P::ranking_policy},
      {"rmaps_base_oversubscribe", &P::oversubscribe},
      {"rmaps_base_no_oversubscribe", &P::no_oversubscribe},
      {"rmaps_base_no_schedule_local", &P::no_schedule_local},

      {"errmgr", &P::errmgr},
      {"rmaps_resilient_fault_grp_file", &P::fault_grp_file, trunk},
      {"sensor_base_sample_rate", &P::sample_rate, sensors},
      {"orte_heartbeat_rate", &P::heartbeat_rate, "1.3 to 1.6"},
      {"sensor_resusage_proc_memory_limit", &P::proc_memory_limit, sensors},
      {"sensor_resusage_node_memory_limit", &P::node_memory_limit, sensors},
      {"sensor_file_filename", &P::file_filename, sensors},
      {"sensor_file_check_size", &P::file_check_size, sensors},
      {"sensor_file_check_access", &P::file_check_access, sensors},
      {"sensor_file_check_mod", &P::file_check_mod, sensors},
      {"sensor_file_limit", &P::file_limit, sensors, 1},
      {"ft_cr_enabled", &P::ft_cr_enabled, "1.3 to 1.6"},
      {"orte_forward_job_control", &P::forward_job_control, "1.3 to 1.10"},
      {"orte_staged_execution", &P::staged_execution, "1.7.5 to 2.1"},
  };
  return table;
}

const Parameter* find_parameter(std::string_view name) {
  const auto table = parameter_table();
  const auto found = std::ranges::find(table, name, &Parameter::name);
  return found == table.end() ? nullptr : &*found;
}

void set_parameter(Parameters& parameters, const Parameter& parameter, std::string_view value) {
  std::visit(Overloaded{
                 [&](bool Parameters::*member) { parameters.*member = parse_switch(parameter.name, value); },
                 [&](std::uint32_t Parameters::*member) { parameters.*member = parse_amount(parameter, value); },
                 [&](std::string Parameters::*member) { parameters.*member = value; },
             },
             parameter.member);
}

}  // namespace launchsim::orte
