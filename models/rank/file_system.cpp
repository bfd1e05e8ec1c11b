#include "models/rank/file_system.h"

#include <list>
#include <map>
#include <set>
#include <utility>

namespace launchsim::rank {
namespace {

constexpr Port file_server_port{2049};
constexpr Port file_client_port{2050};
constexpr std::size_t server_threads = 8;  // nfsd's default
constexpr Duration reconnect_delay = 3s;
constexpr KeepAlive mount_keep_alive{60s, 20s, 3};

using FileKey = std::pair<std::string_view, Bytes>;  // a program's name and size

struct FileRead final : Payload {
  FileRead(FileKey key, bool is_reply, bool with_data) : file(std::move(key)), reply(is_reply), data(with_data) {}
  std::string_view name() const override { return reply ? "NFS READ reply" : "NFS READ"; }
  Bytes size() const override { return data ? file.second : 0; }
  FileKey file;
  bool reply;
  bool data;
};

// A client closes its connection when it has the file, which frees the thread.
class FileServer final : public Machine, private SocketHandler {
 public:
  using Machine::Machine;

  void on_start() override { os().listen(file_server_port, *this); }

 private:
  void on_message(Socket socket, const Message& message) override {
    os().keep_alive(socket, mount_keep_alive);
    queue_.push_back(socket);
    asked_[socket] = message_as<FileRead>(message)->file;
    serve();
  }

  void on_closed(Socket socket, SocketError /*error*/) override {
    asked_.erase(socket);
    serving_.erase(socket);
    serve();
  }

  void serve() {
    for (; !queue_.empty() && serving_.size() < server_threads; queue_.pop_front()) {
      const auto request = asked_.extract(queue_.front());
      if (request.empty()) continue;
      serving_.insert(request.key());
      os().send(request.key(), std::make_shared<FileRead>(request.mapped(), true, true));
    }
  }

  std::list<Socket> queue_;
  std::map<Socket, FileKey> asked_;
  std::set<Socket> serving_;
};

class FileClient final : public Machine, private SocketHandler {
 public:
  FileClient(Context& context, HostId server) : Machine(context), server_(server) {}

  void on_start() override { os().listen(file_client_port, *this); }

  std::vector<Wait> waits() const override {
    if (readers_.empty()) return {};
    return {{.what = "its file server", .peer = file_server_name, .hosts = {server_}}};
  }

 private:
  void on_message(Socket socket, const Message& message) override {
    const FileRead& read = *message_as<FileRead>(message);
    if (read.reply) {
      fetching_.erase(socket);
      os().close(socket);
      cached_.insert(read.file);
      if (std::exchange(retrying_, false))
        os().note(os().host_name(server_) + " serves " + os().host_name(os().host()) + " again");
    } else {
      std::vector<Socket>& readers = readers_[read.file];
      readers.push_back(socket);
      if (readers.size() == 1 && !cached_.contains(read.file)) fetch(read.file);
    }
    if (cached_.contains(read.file)) release(read.file);
  }

  void on_closed(Socket socket, SocketError /*error*/) override {
    const auto failed = fetching_.extract(socket);
    if (failed.empty()) return;
    retrying_ = true;
    os().idle_after(reconnect_delay, "reconnect", [this, file = failed.mapped()] { fetch(file); });
  }

  void fetch(const FileKey& file) {
    const Socket socket = os().connect({server_, file_server_port}, *this);
    fetching_[socket] = file;
    os().keep_alive(socket, mount_keep_alive);
    os().send(socket, std::make_shared<FileRead>(file, false, false));
  }

  void release(const FileKey& file) {
    const auto reply = std::make_shared<FileRead>(file, true, false);
    for (const Socket reader : readers_[file]) {
      os().send(reader, reply);
      os().close(reader);
    }
    readers_.erase(file);
  }

  HostId server_;
  bool retrying_ = false;
  std::set<FileKey> cached_;
  std::map<FileKey, std::vector<Socket>> readers_;
  std::map<Socket, FileKey> fetching_;
};

}  // namespace

std::unique_ptr<Machine> make_file_server(Context& os) { return std::make_unique<FileServer>(os); }

std::unique_ptr<Machine> make_file_client(Context& os, HostId server) {
  return std::make_unique<FileClient>(os, server);
}

ProgramLoad::ProgramLoad(Context& os, Bytes size, Callback done) : os_(os), done_(std::move(done)) {
  os.send(os.connect({os.host(), file_client_port}, *this),
          std::make_shared<FileRead>(FileKey{os.self().name, size}, false, false));
}

Wait ProgramLoad::wait() const {
  return {.what = "its program to load", .peer = file_client_name, .hosts = {os_.host()}};
}

void ProgramLoad::on_message(Socket socket, const Message& /*message*/) {
  os_.close(socket);
  std::exchange(done_, nullptr)();  // it may destroy this object
}

}  // namespace launchsim::rank
