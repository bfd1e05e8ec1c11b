#include "models/pmi/server.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace launchsim::pmi {
namespace {

constexpr std::size_t longest_quotation = 60;

std::string quotation(std::string_view text) {
  std::string shown(text.substr(0, longest_quotation));
  std::ranges::replace_if(
      shown, [](char c) { return c < ' ' || c > '~'; }, '.');
  return "'" + shown + "'";
}

std::optional<Version> version_named(const Fields& fields) {
  if (fields.number == "1" && fields.value == "1") return Version::pmi1;
  if (fields.number == "2" && fields.value == "0") return Version::pmi2;
  return std::nullopt;
}

}  // namespace

Server::Server(Context& os, ServerHost& host, std::shared_ptr<Job> job, std::uint32_t node)
    : os_(os), host_(host), job_(std::move(job)), node_(node), clients_(job_->layout->ranks_on(node).size()) {}

void Server::on_exit(std::uint32_t local) {
  if (batched_) batched_->drop(clients_[local].process);
}

void Server::on_bytes(std::uint32_t local, std::string_view bytes) {
  if (backlog_.empty() && can_serve(local)) {
    read(local, bytes);
  } else {
    backlog_.push_back({local, std::string(bytes)});
  }
  drain();
}

void Server::on_told(std::uint32_t local, const Message& message) {
  backlog_.push_back({local, {}, message});
  drain();
}

void Server::unblock() {
  --blocks_;
  drain();
}

void Server::drain() {
  if (backlog_.empty() || std::exchange(draining_, true)) return;
  while (blocks_ == 0) {
    const auto next = std::ranges::find_if(backlog_, [this](const Input& input) { return can_serve(input.local); });
    if (next == backlog_.end()) break;
    const Input input = std::move(*next);
    backlog_.erase(next);
    input.told ? read_run(input.local, input.told) : read(input.local, input.bytes);
  }
  draining_ = false;
}

Framing Server::framing(const Client& client) const {
  if (client.greeted && version_ == Version::pmi2) return Framing::frames;
  return client.greeted && job_->quirks.read_is_command ? Framing::reads : Framing::lines;
}

void Server::read(std::uint32_t local, std::string_view bytes) {
  Client& client = clients_[local];
  while (!client.closed && !bytes.empty()) {
    if (blocks_ > 0) {
      backlog_.push_front({local, std::string(bytes)});
      break;
    }
    const Field body = client.framer.next(framing(client), bytes);
    if (!body) break;
    os_.busy(job_->request_cost);
    client.greeted ? handle(local, *body) : greet(local, *body);
  }
  const bool stalls = job_->quirks.partial_frame_stalls_node && client.greeted && client.framer.held() > 0;
  stalled_by_ = stalls ? std::optional(local) : std::nullopt;
}

void Server::read_run(std::uint32_t local, const Message& message) {
  const auto* run = message_as<GetRun>(message);
  if (run == nullptr) return;
  if (!batched_) batched_ = std::make_unique<BatchedGets>(os_, job_->request_cost);
  batched_->start(process(local), *run, job_->keys.has_run(run->prefix, run->first, run->count, generation_));
}

void Server::greet(std::uint32_t local, std::string_view body) {
  clients_[local].greeted = true;
  const Line line({Version::pmi1}, body);
  const auto request = decode_request(Version::pmi1, line);
  Reply reply{Command::init};
  if (!request || request->command != Command::init || !request->fields.number || !request->fields.value) {
    host_.complain(fmt::format("rank {} opened with {} in place of init", rank_of(local), quotation(body)));
    reply = {Command::init, 1, version_fields(Version::pmi2)};
  } else {
    const std::optional<Version> wanted = version_named(request->fields);
    if (!version_) version_ = wanted;
    reply.fields = version_ ? version_fields(*version_) : request->fields;
    if (!wanted || wanted != version_) {
      host_.complain(fmt::format("rank {} asked for a PMI version that this node does not serve", rank_of(local)));
      reply.rc = rc::fail;
    }
  }
  os_.write(process(local), encode({Version::pmi1}, reply));
}

void Server::handle(std::uint32_t local, std::string_view body) {
  if (!version_) {
    clients_[local].closed = true;
    return host_.give_up(fmt::format("rank {} sent a request after its init was refused", rank_of(local)));
  }
  const Line line(dialect(), body);
  const auto request = body.empty() ? Request{Command::finalize} : decode_request(*version_, line);
  if (!request || request->command == Command::init) {
    return host_.complain(fmt::format("rank {} sent {}, which is no request", rank_of(local), quotation(body)));
  }
  if (!line.unread().empty()) {
    host_.complain(
        fmt::format("rank {} ended a request with the stray text {}", rank_of(local), quotation(line.unread())));
  }
  if (version_ == Version::pmi1 && body.starts_with("cmd=") && body.find("\ncmd=") != std::string_view::npos) {
    report_loss(local, "wrote two PMI-1 requests at once, and the second was dropped");
  }
  serve({local, request->command, request->fields, line});
}

void Server::send(std::uint32_t local, const Reply& reply) {
  if (!clients_[local].closed) os_.write(process(local), encode(dialect(), reply));
}

void Server::answer(const Asker& asker, Reply reply) {
  if (!job_->quirks.thrid_not_echoed) reply.fields.thread = asker.thread;
  send(asker.local, reply);
}

void Server::report_loss(std::uint32_t local, std::string_view how) {
  if (std::exchange(job_->loss_reported, true)) return;
  os_.record(fact::Found{"lost_data", fmt::format("rank {} {}", rank_of(local), how)});
}

Server::Extras& Server::extras() {
  if (!extras_) extras_ = std::make_unique<Extras>();
  return *extras_;
}

std::vector<Wait> Server::waits() const {
  std::vector<Wait> all;
  if (stalled_by_) all.push_back({"the rest of a PMI request", {process(*stalled_by_)}});
  if (in_fence_ > 0 && in_fence_ < clients_.size()) {
    Wait& wait = all.emplace_back(Wait{"the fence"});
    for (const Client& client : clients_) {
      if (!client.in_fence) wait.processes.push_back(client.process);
    }
  }
  if (extras_ && !extras_->attribute_waiters.empty()) {
    all.push_back(
        {fmt::format("a put of the node attribute {}", quotation(extras_->attribute_waiters.begin()->first))});
  }
  return all;
}

}  // namespace launchsim::pmi
