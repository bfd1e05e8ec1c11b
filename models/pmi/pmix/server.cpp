#include "models/pmi/pmix/server.h"

#include <algorithm>
#include <list>
#include <map>
#include <utility>

#include <boost/container/flat_map.hpp>

#include "models/core/errors.h"
#include "models/core/overloaded.h"
#include "models/pmi/pmix/calls.h"
#include "models/pmi/pmix/local_data.h"

namespace launchsim::pmix {
namespace {

struct DeathNotice final : Payload {
  std::string_view name() const override { return "PMIX_ERR_PROC_ABORTED"; }
  Bytes size() const override { return 0; }
};

std::string_view collective_name(Fence::Kind kind) {
  if (kind == Fence::Kind::fence) return "the fence";
  return kind == Fence::Kind::connect ? "PMIx_Connect" : "PMIx_Disconnect";
}

}  // namespace

class Server::State {
 public:
  struct Group {
    NamespacePtr space;
    LocalData data;
    std::size_t expected;  // local ranks, less those that were lost while connected
  };
  struct Client {
    Group* group;
    Rank rank;
    bool connected = false;

    Proc proc() const { return {group->space, rank}; }
  };
  // A collective that still waits for local ranks.
  struct Tracker {
    call::Collective call;
    std::size_t expected;
    std::vector<ProcessId> entered;

    bool involves(const Client& client) const {
      const NamespacePtr& own = client.group->space;
      return own == call.group || (call.kind != Fence::Kind::fence && own == call.group->spawner() &&
                                   client.rank == call.group->spawner_rank());
    }
  };

  State(Context& context, ServerHost& server_host) : os(context), host(server_host) {}

  Group* find(const NamespacePtr& space) {
    const auto found = std::ranges::find(groups, space, &Group::space);
    return found != groups.end() ? &*found : nullptr;
  }
  void handle(ProcessId from, Client& client, const Call& message);
  void lose(ProcessId process, const Client& client);

  Context& os;
  ServerHost& host;
  std::list<Group> groups;
  boost::container::flat_map<ProcessId, Client> clients;
  std::list<Tracker> trackers;

 private:
  void answer(ProcessId to, Status status, NamespacePtr group = nullptr) {
    os.tell(to, std::make_shared<Answer>(status, std::move(group)));
  }
  void enter(ProcessId from, const call::Collective& call);
  void hand_over(Tracker tracker, bool after_loss);
};

void Server::State::handle(ProcessId from, Client& client, const Call& message) {
  std::visit(Overloaded{
                 [&](call::Init) {
                   client.connected = true;
                   answer(from, Status::success, client.group->space);
                   host.client_connected(client.proc());
                 },
                 [&](const call::Commit& commit) {
                   answer(from, Status::success);
                   client.group->data.commit(client.rank, commit);
                 },
                 [&](const call::Collective& collective) { enter(from, collective); },
                 [&](const call::Get& get) {
                   client.group->data.get(get, [this, from](Status status) { answer(from, status); });
                 },
                 [&](call::Abort abort) {
                   host.abort(client.proc(), abort.status, [this, from] { answer(from, Status::success); });
                 },
                 [&](const call::Spawn& spawn) {
                   host.spawn(
                       client.proc(), std::string(spawn.program), spawn.ranks,
                       [this, from](Status status, NamespacePtr child) { answer(from, status, std::move(child)); });
                 },
                 [&](call::Finalize) {
                   client.connected = false;
                   answer(from, Status::success);
                   host.client_finalized(client.proc());
                 },
             },
             message.body);
}

void Server::State::enter(ProcessId from, const call::Collective& call) {
  auto tracker = std::ranges::find_if(
      trackers, [&](const Tracker& each) { return each.call.kind == call.kind && each.call.group == call.group; });
  if (tracker == trackers.end()) {
    const Group* group = find(call.group);
    const bool spawner_is_here =
        call.kind != Fence::Kind::fence && call.group->spawning_group()->layout().hosts().front() == os.host();
    tracker = trackers.insert(tracker, {call, (group != nullptr ? group->expected : 0) + (spawner_is_here ? 1 : 0)});
  }
  tracker->call.collect |= call.collect;
  tracker->entered.push_back(from);
  if (tracker->entered.size() < tracker->expected) return;
  Tracker whole = std::move(*tracker);
  trackers.erase(tracker);
  hand_over(std::move(whole), false);
}

// When a loss completes a collective, libpmix passes it on without gathering any data.
void Server::State::hand_over(Tracker tracker, bool after_loss) {
  const call::Collective& call = tracker.call;
  Fence fence{call.kind, {call.group}, call.collect, {0, 1}};
  if (call.kind != Fence::Kind::fence) fence.groups.insert(fence.groups.begin(), call.group->spawning_group());
  Group* const group = call.kind == Fence::Kind::fence ? find(call.group) : nullptr;
  std::uint32_t round = 0;
  if (group != nullptr && call.collect) std::tie(round, fence.blob.size) = group->data.gather();
  if (after_loss) fence.blob.size = 0;
  if (call.kind == Fence::Kind::fence) os.record(fact::FenceEntered{});

  auto release = [this, group, round, entered = std::move(tracker.entered)](Status status, fence::Blob all) {
    if (status == Status::success && round != 0) {
      if (all.size == 0) {
        status = Status::unpack_past_end;
      } else if (all.nodes >= group->space->layout().node_count()) {
        group->data.mark_collected(round);
      }
    }
    const Message answer = std::make_shared<Answer>(status, nullptr, group != nullptr ? group->data.collected() : 0);
    for (const ProcessId process : entered) os.tell(process, answer);
  };
  const bool all_local = std::ranges::all_of(fence.groups, [this](const NamespacePtr& each) {
    return each->layout().node_count() == 1 && each->layout().hosts().front() == os.host();
  });
  if (all_local) return release(after_loss ? Status::partial_success : Status::success, fence.blob);
  host.fence(fence, std::move(release));
}

void Server::State::lose(ProcessId process, const Client& client) {
  --client.group->expected;
  for (auto tracker = trackers.begin(); tracker != trackers.end();) {
    if (tracker->involves(client)) {
      --tracker->expected;
      std::erase(tracker->entered, process);
    }
    if (tracker->entered.size() < tracker->expected) {
      ++tracker;
      continue;
    }
    Tracker whole = std::move(*tracker);
    tracker = trackers.erase(tracker);
    hand_over(std::move(whole), true);
  }
  host.client_lost(client.proc());
}

Server::Server(Context& os, ServerHost& host) : state_(std::make_unique<State>(os, host)) {}
Server::~Server() = default;

void Server::register_group(const NamespacePtr& group, std::uint32_t node) {
  if (state_->find(group) != nullptr) return;
  state_->groups.push_back({group, LocalData(state_->host, group, node), group->layout().ranks_on(node).size()});
}

void Server::register_client(const Proc& client, ProcessId process) {
  State::Group* group = state_->find(client.group);
  ensure(group != nullptr, "a PMIx client is registered before its group");
  state_->clients.emplace(process, State::Client{group, client.rank});
}

bool Server::on_told(ProcessId from, const Message& message) {
  const auto* call = message_as<Call>(message);
  if (call == nullptr) return false;
  if (const auto client = state_->clients.find(from); client != state_->clients.end()) {
    state_->handle(from, client->second, *call);
  }
  return true;
}

void Server::on_exit(ProcessId process) {
  const auto client = state_->clients.find(process);
  if (client == state_->clients.end() || !std::exchange(client->second.connected, false)) return;
  state_->lose(process, State::Client(client->second));
}

void Server::serve_modex(const Proc& target, std::function<void(Status, Bytes)> done) {
  State::Group* group = state_->find(target.group);
  group != nullptr ? group->data.serve(target.rank, std::move(done)) : done(Status::not_found, 0);
}

void Server::notify_death() {
  const Message notice = std::make_shared<DeathNotice>();
  for (const auto& [process, client] : state_->clients) {
    if (client.connected) state_->os.tell(process, notice);
  }
}

std::vector<Wait> Server::waits() const {
  std::vector<Wait> all;
  for (const State::Tracker& tracker : state_->trackers) {
    Wait& wait = all.emplace_back(Wait{std::string(collective_name(tracker.call.kind))});
    for (const auto& [process, client] : state_->clients) {
      if (tracker.involves(client) && std::ranges::count(tracker.entered, process) == 0)
        wait.processes.push_back(process);
    }
  }
  for (const State::Group& group : state_->groups) {
    const std::vector<Rank> ranks = group.data.awaited_local_ranks();
    if (ranks.empty()) continue;
    Wait& wait = all.emplace_back(Wait{"a rank's first commit"});
    for (const auto& [process, client] : state_->clients) {
      if (client.group == &group && std::ranges::binary_search(ranks, client.rank)) wait.processes.push_back(process);
    }
  }
  return all;
}

}  // namespace launchsim::pmix
