#include "models/slurm/protocol/messages.h"

#include <algorithm>
#include <array>
#include <typeinfo>

#include "models/core/distinct.h"
#include "models/core/errors.h"
#include "models/core/overloaded.h"

namespace launchsim::slurm {
namespace {

constexpr Bytes header_and_signature = 200;
constexpr Bytes environment_and_credential = 4000;
constexpr Bytes listed_record = 600;

Bytes size_of(const Layout& layout) { return Bytes{4} * layout.rank_count() + Bytes{6} * layout.node_count(); }

Bytes size_of(const msg::Body& body) {
  const auto with_header = [](Bytes content) { return header_and_signature + content; };
  return std::visit(Overloaded{
                        [](const msg::Forward& m) { return m.request->size(); },
                        [](const msg::StreamLine& m) { return Bytes{11} + m.text.size(); },
                        [&](const msg::ReturnCode& m) { return with_header(20 * m.nodes.size()); },
                        [&](const msg::Submit&) { return with_header(environment_and_credential); },
                        [&](const msg::StepCreated& m) { return with_header(size_of(*m.layout)); },
                        [&](const msg::Launch& m) {
                          return with_header(environment_and_credential + size_of(*m.plan->tasks->layout));
                        },
                        [&](const msg::Listing& m) { return with_header(listed_record * m.records); },
                        [&](const msg::ForwardData& m) { return with_header(m.data->size()); },
                        [&](const msg::TasksExited& m) { return with_header(4 * m.ranks.size()); },
                        [&](const auto&) { return with_header(0); },
                    },
                    body);
}

std::string_view name_of_body(const msg::Body& body) {
  return std::visit([](const auto& m) { return m.name; }, body);
}

class Packet final : public Payload {
 public:
  explicit Packet(msg::Body content) : body(std::move(content)), name_(name_of_body(body)), size_(size_of(body)) {}

  std::string_view name() const override { return name_; }
  Bytes size() const override { return size_; }
  bool is_heartbeat() const override { return name_ == msg::Ping::name || name_ == msg::ping_reply; }

  const msg::Body body;

 private:
  std::string_view name_;
  Bytes size_;
};

constexpr auto submit_names = std::to_array<std::string_view>(
    {"REQUEST_RESOURCE_ALLOCATION", "REQUEST_RESOURCE_ALLOCATION", "REQUEST_SUBMIT_BATCH_JOB", "REQUEST_JOB_WILL_RUN"});
constexpr auto list_names = std::to_array<std::string_view>(
    {"REQUEST_BUILD_INFO", "REQUEST_JOB_INFO", "REQUEST_JOB_STEP_INFO", "REQUEST_NODE_INFO", "REQUEST_PARTITION_INFO"});
constexpr auto listing_names =
    std::to_array<std::string_view>({"RESPONSE_BUILD_INFO", "RESPONSE_JOB_INFO", "RESPONSE_JOB_STEP_INFO",
                                     "RESPONSE_NODE_INFO", "RESPONSE_PARTITION_INFO"});
constexpr auto end_job_names =
    std::to_array<std::string_view>({"REQUEST_TERMINATE_JOB", "REQUEST_KILL_TIMELIMIT", "REQUEST_ABORT_JOB"});
constexpr std::string_view single_job_request = "REQUEST_JOB_INFO_SINGLE";

template <class... Types>
std::vector<std::string_view> default_names(const std::variant<Types...>* /*body*/) {
  return {Types{}.name...};
}

}  // namespace

HostRun HostRun::of(std::vector<HostId> hosts) {
  const auto count = static_cast<std::uint32_t>(hosts.size());
  return {std::make_shared<const std::vector<HostId>>(std::move(hosts)), 0, count};
}

msg::Submit msg::submit(Submit::Purpose purpose, std::shared_ptr<const JobRequest> request, CommandId command,
                        std::optional<Address> client) {
  return {submit_names[index_of(purpose)], purpose, std::move(request), command, client};
}

msg::List msg::list(Table table, bool detailed, std::string subject) {
  const bool one_job = table == Table::jobs && !subject.empty();
  return {one_job ? single_job_request : list_names[index_of(table)], table, detailed, std::move(subject)};
}

std::string_view msg::listing_name(Table table) { return listing_names[index_of(table)]; }
std::string_view msg::end_job_name(EndJob::Why why) { return end_job_names[index_of(why)]; }

std::vector<std::string_view> msg::all_names() {
  std::vector<std::string_view> names = default_names(static_cast<const Body*>(nullptr));
  const auto add = [&](const auto& more) { names.insert(names.end(), more.begin(), more.end()); };
  add(submit_names);
  add(list_names);
  add(listing_names);
  add(end_job_names);
  add(std::array{ping_reply, job_ready_reply, registration_reply, control_status_reply, reattach_reply, step_stat_reply,
                 step_layout_reply, allocation_lookup_reply, will_run_reply, batch_launch, single_job_request});
  std::erase(names, "");
  make_distinct(names);
  return names;
}

Message pack(msg::Body body) { return std::make_shared<const Packet>(std::move(body)); }

const msg::Body* find_body(const Message& message) {
  const Payload* payload = message.get();
  if (payload == nullptr || typeid(*payload) != typeid(Packet)) return nullptr;
  return &static_cast<const Packet*>(payload)->body;
}

const msg::Body& body_of(const Message& message) {
  const msg::Body* body = find_body(message);
  ensure(body != nullptr, "a Slurm process received a message of another protocol");
  return *body;
}

}  // namespace launchsim::slurm
