// What differs between SimGrid 3.32, 3.36 and 4.x, with zones in simgrid_zones.h. Only 3.32 is built and tested.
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
