// Everything that differs between SimGrid 3.32, 3.36 and 4.x. Only 3.32 is built and tested.
#pragma once

#include <functional>
#include <string>

#include <simgrid/s4u.hpp>
#include <simgrid/version.h>
#if __has_include(<simgrid/simcall.hpp>)
#include <simgrid/simcall.hpp>
#else
#include <simgrid/simix.hpp>
#endif

namespace launchsim {
namespace sg = simgrid::s4u;
}

namespace launchsim::simgrid_api {

inline sg::NetZone* star_zone(const std::string& name) {
#if SIMGRID_VERSION >= 40000
  return sg::Engine::get_instance()->get_netzone_root()->add_netzone_star(name);
#else
  return sg::create_star_zone(name);
#endif
}

// A host with a full-duplex link to the centre of a star.
inline sg::Host* add_host(sg::NetZone* star, const std::string& name, double bandwidth, double latency) {
  constexpr double unused_flops = 1e9;
#if SIMGRID_VERSION >= 40000
  sg::Host* host = star->add_host(name, unused_flops);
  sg::Link* link = star->add_split_duplex_link(name, bandwidth)->set_latency(latency);
#else
  sg::Host* host = star->create_host(name, unused_flops);
  sg::Link* link = star->create_split_duplex_link(name, bandwidth)->set_latency(latency);
#endif
#if SIMGRID_VERSION >= 33500
  star->add_route(host, nullptr, {{link, sg::LinkInRoute::Direction::UP}}, true);
#else
  star->add_route(host->get_netpoint(), nullptr, nullptr, nullptr, {{link, sg::LinkInRoute::Direction::UP}}, true);
#endif
  return host;
}

inline void start_actor(const std::string& name, sg::Host* host, unsigned stack_kib,
                        const std::function<void()>& code) {
  sg::Actor::init(name, host)->set_stacksize(stack_kib)->start(code);
}

inline void on_transfer_end(const std::function<void(const sg::Activity&)>& callback) {
#if SIMGRID_VERSION >= 33400
  sg::Comm::on_completion_cb(callback);
#else
  sg::Activity::on_completion_cb(callback);
#endif
}

}  // namespace launchsim::simgrid_api
