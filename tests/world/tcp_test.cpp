#include <catch2/catch.hpp>

#include "tests/support/bench.h"
#include "tests/support/scripted_machine.h"

namespace launchsim::testing {
namespace {

constexpr HostId client_host{0};
constexpr HostId server_host{1};
constexpr Address server_address{server_host, Port{80}};

// A server that only listens, and a client that notes how its connection ends.
struct TwoHosts {
  TwoHosts() {
    bench.world.install_daemon(
        server_host, "server",
        scripted({.start = [](Context& os, SocketHandler& self) { os.listen(server_address.port, self); },
                  .message =
                      [this](Context& os, Socket, const Message& message) {
                        sizes.push_back(message->size());
                        received_s = to_seconds(os.now());
                      }}));
  }

  void run_client(const std::function<void(Context&, SocketHandler&)>& start) {
    bench.start(client_host, "client", scripted({.start = start, .closed = [this](Context& os, SocketError why) {
                                                   error = name_of(why);
                                                   closed_s = to_seconds(os.now());
                                                 }}));
    bench.run();
  }
  void send_at(Time time) {
    run_client([time](Context& os, SocketHandler& self) {
      const Socket socket = os.connect(server_address, self);
      os.after(time, "send", [&os, socket] { os.send(socket, parcel()); });
    });
  }
  void signal_server(Time time, Signal signal) {
    bench.world.at(time, [=, this] { bench.world.signal(bench.world.processes_on(server_host).at(0)->id, signal); });
  }
  void cut_server(Time time, bool cut) {
    bench.world.at(time, [=, this] { bench.world.set_cut(server_host, cut); });
  }

  Bench bench{2};
  std::vector<Bytes> sizes;
  double received_s = -1;
  std::string error = "none";
  double closed_s = -1;
};

TEST_CASE_METHOD(TwoHosts, "a small message does not overtake a large one") {
  run_client([](Context& os, SocketHandler& self) {
    const Socket socket = os.connect(server_address, self);
    os.send(socket, parcel(1'000'000'000));
    os.send(socket, parcel(1));
    os.close(socket);
  });
  CHECK(sizes == std::vector<Bytes>{1'000'000'000, 1});
  CHECK(received_s == Approx(0.8).margin(0.001));
}

TEST_CASE_METHOD(TwoHosts, "a port with no listener refuses") {
  signal_server(0s, Signal::kill);
  send_at(0s);
  CHECK(error == "refused");
}

TEST_CASE_METHOD(TwoHosts, "a killed process closes its connections") {
  signal_server(1s, Signal::kill);
  send_at(0s);
  CHECK(error == "closed");
  CHECK(closed_s == Approx(1).margin(0.001));
}

TEST_CASE_METHOD(TwoHosts, "a stopped process accepts, and reads once it is continued") {
  signal_server(0s, Signal::stop);
  signal_server(5s, Signal::cont);
  send_at(1s);
  CHECK(error == "none");
  CHECK(received_s == Approx(5));
}

TEST_CASE_METHOD(TwoHosts, "connecting to a silent host times out, or finds no route") {
  cut_server(0s, true);
  const Duration timeout = GENERATE(Duration{2s}, Duration{10s});
  run_client([timeout](Context& os, SocketHandler& self) { os.connect(server_address, self, timeout); });
  CHECK(error == (timeout == 2s ? "timed_out" : "no_route"));
  CHECK(closed_s == Approx(timeout == 2s ? 2 : 3.06).margin(0.001));
}

TEST_CASE_METHOD(TwoHosts, "retransmission backs off and delivers after a heal") {
  cut_server(1s, true);
  cut_server(6s, false);
  send_at(2s);
  CHECK(received_s == Approx(2 + 6.2).margin(0.001));
}

TEST_CASE_METHOD(TwoHosts, "retransmission gives up when Linux does") {
  cut_server(1s, true);
  send_at(2s);
  CHECK(error == "timed_out");
  CHECK(closed_s == Approx(2 + 924.6));
}

TEST_CASE_METHOD(TwoHosts, "a rebooted host resets an old connection") {
  bench.world.at(1s, [this] { bench.world.power_off(server_host); });
  bench.world.at(2s, [this] { bench.world.power_on(server_host, false); });
  send_at(3s);
  CHECK(error == "reset");
  CHECK(sizes.empty());
}

TEST_CASE_METHOD(TwoHosts, "only keepalive notices a silent idle connection") {
  const bool keep_alive = GENERATE(false, true);
  cut_server(10s, true);
  run_client([keep_alive](Context& os, SocketHandler& self) {
    const Socket socket = os.connect(server_address, self);
    if (keep_alive) os.keep_alive(socket, {300s, 20s, 9});
  });
  CHECK(closed_s == Approx(keep_alive ? 480 : -1).margin(0.001));
}

}  // namespace
}  // namespace launchsim::testing
