// Frames between hosts: who can reach whom, and when what is sent arrives. It knows nothing of connections.
#pragma once

#include <list>
#include <memory>
#include <set>
#include <unordered_map>
#include <vector>

#include "sim/world/backend.h"
#include "sim/world/cluster.h"
#include "sim/world/interference.h"
#include "sim/world/timeline.h"
#include "sim/world/world.h"

namespace launchsim {

class Fabric {
 public:
  struct Link {
    bool powered = true;
    bool cut = false;
    std::uint32_t incarnation = 0;  // how often it has lost power
    EventId last_fault = 0;         // the latest fault on the host, which explains its silence
  };

  Fabric(const Cluster& cluster, Timeline& timeline, Backend& backend, const Shortcuts& shortcuts)
      : network_(cluster.network),
        links_(cluster.hosts.size()),
        timeline_(timeline),
        backend_(backend),
        shortcuts_(shortcuts) {}

  Link& link(HostId host) { return links_[index_of(host)]; }
  const Link& link(HostId host) const { return links_[index_of(host)]; }
  void set_switch_cut(SwitchId id, bool cut);
  bool reachable(HostId from, HostId to) const;
  Route route(HostId from, HostId to);
  void blame(HostId host);
  void blame_path(HostId near, HostId far);

  // What it does from now on is put down to the current work's origin.
  void add(std::shared_ptr<Interference> interference);
  void remove(const Interference& interference);
  bool interfered() const { return !interferences_.empty(); }
  bool only_split() const;  // or not interfered with at all
  Duration longest_period() const;
  bool loses(const Frame& frame) { return interfered() && any_agrees(frame, &Interference::loses); }
  bool swallows(const Frame& frame) { return interfered() && any_agrees(frame, &Interference::swallows); }
  Duration delay_of(const Frame& frame) { return interfered() ? total_delay(frame) : 0ns; }

  // Sends now, and calls `arrive` when the last byte is there.
  void carry(const Frame& frame, const Route& route, Callback arrive);
  void transfer_ended(std::uint64_t transfer, Time at);

  bool transfers_in_flight() const { return !transfers_.empty(); }
  std::size_t active_transfers() const { return active_transfers_; }
  bool queued_transfers() const { return queued_transfers_; }
  bool took_shortcut() const { return took_shortcut_; }

 private:
  struct Transfer {
    HostId from;
    HostId to;
    Bytes size;
    Lineage lineage;
    Callback arrive;
  };

  struct Sender {
    std::uint32_t flows = 0;
    std::list<std::uint64_t> queue;
  };

  struct Standing {
    std::shared_ptr<Interference> interference;
    EventId fault;
  };

  void start_flow(std::uint64_t transfer);
  bool crosses_cut_switch(HostId from, HostId to) const;
  const Standing* blocker(HostId from, HostId to) const;
  bool any_agrees(const Frame& frame, bool (Interference::*question)(const Frame&));
  Duration total_delay(const Frame& frame);

  const NetworkSpec& network_;
  std::set<SwitchId> cut_switches_;
  std::vector<Standing> interferences_;
  std::vector<Link> links_;
  Timeline& timeline_;
  Backend& backend_;
  const Shortcuts& shortcuts_;
  std::size_t flows_ = 0;
  std::unordered_map<HostId, Sender> senders_;
  bool queued_transfers_ = false;
  std::unordered_map<std::uint64_t, Transfer> transfers_;
  std::uint64_t last_transfer_ = 0;
  std::size_t active_transfers_ = 0;
  bool took_shortcut_ = false;
};

}  // namespace launchsim
