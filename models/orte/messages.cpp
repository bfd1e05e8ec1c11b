#include "models/orte/messages.h"

#include <algorithm>
#include <array>

#include "models/core/overloaded.h"

namespace launchsim::orte {
namespace {

// Each in the order of its variant.
constexpr std::array<std::string_view, std::variant_size_v<Order>> order_names{
    "ORTE_DAEMON_ADD_LOCAL_PROCS",    "ORTE_DAEMON_EXIT_CMD",
    "ORTE_DAEMON_HALT_VM_CMD",        "ORTE_DAEMON_KILL_LOCAL_PROCS",
    "ORTE_DAEMON_SIGNAL_LOCAL_PROCS", "ORTE_RML_TAG_COLL_RELEASE",
    "ORTE_RML_TAG_NOTIFICATION",      "ORTE_RML_TAG_SNAPC"};
constexpr std::array<std::string_view, std::variant_size_v<PeerMessage>> peer_names{
    "MCA_OOB_TCP_IDENT",         "ORTE_RML_TAG_ORTED_CALLBACK",    "ORTE_RML_TAG_ALLGATHER_DIRECT",
    "ORTE_RML_TAG_DIRECT_MODEX", "ORTE_RML_TAG_DIRECT_MODEX_RESP", "ORTE_RML_TAG_LAUNCH_RESP"};
constexpr std::array<std::string_view, std::variant_size_v<Report>> report_names{
    "ORTE_PLM_LAUNCH_JOB_CMD",     "ORTE_PLM_UPDATE_PROC_STATE",
    "ORTE_PLM_REGISTERED_CMD",     "ORTE_RML_TAG_REPORT_REMOTE_LAUNCH",
    "ORTE_RML_TAG_FAILURE_NOTICE", "ORTE_RML_TAG_IOF_HNP",
    "ORTE_RML_TAG_HEARTBEAT",      "ORTE_RML_TAG_SNAPC_FULL"};

// Estimates from what upstream packs.
constexpr Bytes oob_header = 64;
constexpr Bytes job_description = 2048;
constexpr Bytes daemon_address = 64;
constexpr Bytes daemon_callback = 256;
constexpr Bytes proc_record = 16;

constexpr Overloaded content_size{
    [](const order::AddLocalProcs& add) -> Bytes {
      return job_description + daemon_address * add.launch->node_of_daemon.size();
    },
    [](const order::Release& release) -> Bytes { return release.all.size; },
    [](const peer::Callback& callback) -> Bytes { return daemon_callback * callback.contacts.size(); },
    [](const peer::Contribution& contribution) -> Bytes { return contribution.blob.size; },
    [](const peer::ModexResponse& response) -> Bytes { return response.size; },
    [](const report::LaunchJob&) -> Bytes { return job_description; },
    [](const report::UpdateProcState& update) -> Bytes { return proc_record * update.records.size(); },
    [](const report::Registered& registered) -> Bytes { return sizeof(Rank) * registered.ranks.size(); },
    [](const report::Output& output) -> Bytes { return output.line.size(); },
    [](const auto&) -> Bytes { return 0; },
};

}  // namespace

const Executable& Launch::program_of(Rank rank) const {
  return *std::ranges::upper_bound(apps, rank, {}, &App::end)->program;
}

bool Signature::operator<(const Signature& other) const {
  if (sequence != other.sequence) return sequence < other.sequence;
  const auto name = [](const pmix::NamespacePtr& group) -> const std::string& { return group->name(); };
  return std::ranges::lexicographical_compare(groups, other.groups, {}, name, name);
}

std::string_view Envelope::name() const {
  return std::visit(Overloaded{
                        [](const Order& order) { return order_names[order.index()]; },
                        [](const PeerMessage& message) { return peer_names[message.index()]; },
                        [](const Report& report) { return report_names[report.index()]; },
                    },
                    body);
}

Bytes Envelope::size() const {
  return oob_header + std::visit([](const auto& kind) { return std::visit(content_size, kind); }, body);
}

bool Envelope::is_heartbeat() const {
  const auto* report = std::get_if<Report>(&body);
  return report != nullptr && std::holds_alternative<report::Heartbeat>(*report);
}

std::vector<std::string_view> message_names() {
  std::vector<std::string_view> names(order_names.begin(), order_names.end());
  names.insert(names.end(), peer_names.begin(), peer_names.end());
  names.insert(names.end(), report_names.begin(), report_names.end());
  return names;
}

}  // namespace launchsim::orte
