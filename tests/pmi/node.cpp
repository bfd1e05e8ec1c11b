#include "tests/pmi/node.h"

#include "models/core/errors.h"
#include "models/pmi/server.h"
#include "tests/support/bench.h"
#include "tests/support/scripted_machine.h"

namespace launchsim::testing {
namespace {

class Daemon final : public Machine, private pmi::ServerHost {
 public:
  Daemon(Context& context, const std::shared_ptr<pmi::Job>& job, const std::vector<Write>& writes)
      : Machine(context), job_(job), writes_(writes), server_(context, *this, job, 0) {}

  void on_start() override {
    for (const std::uint32_t local : {0, 1}) server_.attach(local, os().spawn({.name = "rank"}, scripted({})));
    for (const Write& write : writes_) server_.on_bytes(write.local, write.bytes);
  }

 private:
  void fence(std::shared_ptr<const pmi::Batch> puts) override {
    server_.end_fence(job_->keys.commit(puts ? pmi::Batches{puts} : pmi::Batches{}));
  }
  void ring(const pmi::Asker& asker, const pmi::RingSpan& /*span*/) override { refuse(asker, pmi::Command::ring); }
  void name(const pmi::Asker& asker, const pmi::NameRequest& request) override { refuse(asker, request.command); }
  void spawn(const pmi::Asker& asker, const pmi::SpawnRequest& /*request*/) override {
    refuse(asker, pmi::Command::spawn);
  }
  void abort(Rank /*rank*/) override {}
  void complain(const std::string& /*text*/) override {}
  void give_up(const std::string& /*text*/) override {}
  void refuse(const pmi::Asker& asker, pmi::Command command) { server_.answer(asker, {command, pmi::rc::fail}); }

  std::shared_ptr<pmi::Job> job_;
  const std::vector<Write>& writes_;
  pmi::Server server_;
};

}  // namespace

Served serve(const pmi::ServerQuirks& quirks, const std::vector<Write>& writes) {
  const auto job = std::make_shared<pmi::Job>();
  job->id = job->space_name = "1.0";
  job->layout = std::make_shared<Layout>(std::vector{HostId{0}}, std::vector{0U, 0U});
  job->quirks = quirks;
  job->keys.commit({});
  job->family->emplace(job->id, job);

  Served served;
  Bench bench(1);
  bench.on<fact::Read>([&](const Event&, const fact::Read& read) { served.replies.emplace_back(read.bytes); });
  bench.on<fact::Found>([&](const Event&, const fact::Found& found) { served.findings.emplace_back(found.kind); });
  bench.start(HostId{0}, "daemon", [&](Context& os) { return std::make_unique<Daemon>(os, job, writes); });
  bench.run();
  return served;
}

}  // namespace launchsim::testing

// Whatever ranks write, the server must survive, and each reply must be one whole message.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace launchsim;
  if (size == 0) return 0;
  const std::string init =
      (data[0] & 1) != 0 ? "cmd=init pmi_version=1 pmi_subversion=1\n" : "cmd=init pmi_version=2 pmi_subversion=0\n";
  std::vector<testing::Write> writes;
  if ((data[0] & 4) == 0) writes = {{0, init}, {1, init}};
  writes.push_back({0, ""});
  for (const std::uint8_t byte : std::span(data + 1, size - 1)) {
    if (byte >= 0xfe) {
      writes.push_back({byte & 1U, ""});
    } else {
      writes.back().bytes += static_cast<char>(byte);
    }
  }

  for (const std::string& reply :
       testing::serve((data[0] & 2) != 0 ? testing::no_quirks : pmi::ServerQuirks{}, writes).replies) {
    const bool is_line = reply.starts_with("cmd=");
    std::string_view unread = reply;
    pmi::Framer framer;
    const pmi::Field body = framer.next(is_line ? pmi::Framing::lines : pmi::Framing::frames, unread);
    ensure(body && unread.empty(), "a reply is not one whole message");
    const pmi::Line line({is_line ? pmi::Version::pmi1 : pmi::Version::pmi2}, body.value_or(""));
    ensure(line.command().has_value(), "a reply has no command");
  }
  return 0;
}
