// The PMI-1 and PMI-2 server of one node, on real bytes. It answers what the node can answer alone, and leaves
// fences, rings, names and spawns to its host. Like Slurm's, it is one thread that anything can block.
#pragma once

#include <list>
#include <map>
#include <memory>
#include <vector>

#include "models/core/context.h"
#include "models/pmi/batched_gets.h"
#include "models/pmi/job.h"
#include "models/pmi/wire/commands.h"
#include "models/pmi/wire/framer.h"
#include "models/pmi/wire/spawn.h"

namespace launchsim::pmi {

// Says who is owed a reply.
struct Asker {
  std::uint32_t local = 0;
  std::optional<std::string> thread;
};

struct NameRequest {
  Command command;  // publish, unpublish or lookup
  std::string service;
  std::string port;
};

struct RingSpan {
  std::uint32_t count = 0;  // going down, the position of the first
  std::string left;
  std::string right;
};

class ServerHost {
 public:
  virtual ~ServerHost() = default;
  // Every rank of the node has entered. Ends with Server::end_fence or fail_fence. `puts` is null if there were none.
  virtual void fence(std::shared_ptr<const Batch> puts) = 0;
  // These end with Server::answer.
  virtual void ring(const Asker& asker, const RingSpan& span) = 0;
  virtual void name(const Asker& asker, const NameRequest& request) = 0;
  virtual void spawn(const Asker& asker, const SpawnRequest& request) = 0;
  virtual void abort(Rank rank) = 0;
  virtual void complain(const std::string& text) = 0;
  virtual void give_up(const std::string& text) = 0;  // the daemon exits
};

class Server {
 public:
  Server(Context& os, ServerHost& host, std::shared_ptr<Job> job, std::uint32_t node);

  // `local` is a position in Layout::ranks_on.
  void attach(std::uint32_t local, ProcessId process) { clients_[local].process = process; }
  void on_exit(std::uint32_t local);  // the fence goes on waiting for it
  void on_bytes(std::uint32_t local, std::string_view bytes);
  void on_told(std::uint32_t local, const Message& message);

  // No rank is served between a block and its unblock. They nest.
  void block() { ++blocks_; }
  void unblock();

  void answer(const Asker& asker, Reply reply);
  void end_fence(Generation generation);
  void fail_fence(std::string_view why);

  ProcessId process(std::uint32_t local) const { return clients_[local].process; }
  std::vector<Wait> waits() const;

 private:
  struct Client {
    Framer framer;
    ProcessId process = ProcessId::none;
    bool greeted = false;
    bool in_fence = false;
    bool closed = false;
  };
  struct Input {
    std::uint32_t local;
    std::string bytes;
    Message told;
  };
  // What few jobs use.
  struct Extras {
    std::map<std::string, std::string, std::less<>> attributes;
    std::multimap<std::string, Asker, std::less<>> attribute_waiters;
    std::map<std::uint32_t, SpawnRequest> partial_spawns;
    std::map<std::uint32_t, std::string> fence_threads;
    std::map<std::string, std::shared_ptr<const Job>, std::less<>> connected;
  };

  // server.cpp: connections.
  bool can_serve(std::uint32_t local) const { return blocks_ == 0 && stalled_by_.value_or(local) == local; }
  Dialect dialect() const { return {version_.value_or(Version::pmi1), !job_->quirks.semicolon_cuts_value}; }
  Framing framing(const Client& client) const;
  void read(std::uint32_t local, std::string_view bytes);
  void read_run(std::uint32_t local, const Message& message);
  void drain();
  void greet(std::uint32_t local, std::string_view body);
  void handle(std::uint32_t local, std::string_view body);
  void send(std::uint32_t local, const Reply& reply);
  void report_loss(std::uint32_t local, std::string_view how);
  Rank rank_of(std::uint32_t local) const { return job_->layout->ranks_on(node_)[local]; }
  Extras& extras();

  // server_commands.cpp
  struct Call;
  void serve(const Call& call);
  void respond(const Call& call, int code = rc::success, const Fields& fields = {});
  bool is_implemented(Command command) const;
  int check_lengths(const Call& call) const;
  void full_init(const Call& call);
  void put(const Call& call);
  void get(const Call& call);
  void enter_fence(const Call& call);
  void leave_fence(const Reply& reply);
  void spawn(const Call& call);
  void create_space(const Call& call);
  void destroy_space(const Call& call);
  void get_by_index(const Call& call);
  void put_node_attribute(const Call& call);
  void get_node_attribute(const Call& call);
  void get_job_attribute(const Call& call);
  void connect_job(const Call& call);
  std::optional<std::string> space_prefix(Field space) const;

  Context& os_;
  ServerHost& host_;
  std::shared_ptr<Job> job_;
  std::uint32_t node_;
  std::vector<Client> clients_;
  std::optional<Version> version_;
  Generation generation_ = 1;  // the first holds the mapping and pre-puts
  std::shared_ptr<Batch> puts_;
  std::uint32_t in_fence_ = 0;
  int blocks_ = 0;
  bool draining_ = false;
  std::optional<std::uint32_t> stalled_by_;
  std::list<Input> backlog_;
  std::unique_ptr<Extras> extras_;
  std::unique_ptr<BatchedGets> batched_;
};

struct Server::Call {
  std::uint32_t local;
  Command command;
  const Fields& fields;
  const Line& line;

  Asker asker() const { return {local, std::optional<std::string>(fields.thread)}; }
};

}  // namespace launchsim::pmi
