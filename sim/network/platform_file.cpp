#include "sim/network/platform_file.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <sstream>
#include <system_error>

#include <boost/property_tree/xml_parser.hpp>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "models/core/errors.h"
#include "models/core/text.h"
#include "sim/formats/files.h"
#include "sim/formats/hostlist.h"
#include "sim/network/platform.h"

namespace launchsim {
namespace {

constexpr rlim_t most_seconds_to_load = 60;
constexpr std::size_t most_hosts_with_all_routes_tried = 256;

// These would change SimGrid's settings, start actors or switch resources off behind the World's back.
void refuse_dynamic_parts(const boost::property_tree::ptree& element) {
  for (const auto& [name, child] : element) {
    if (name == "config" || name == "actor" || name == "trace" || name == "trace_connect" || name.ends_with("_file")) {
      throw InputError(fmt::format("'{}' is not supported: a platform gives hosts, links and routes only", name));
    }
    if (name == "radical") expand_hostlist(fmt::format("[{}]", child.data()));
    refuse_dynamic_parts(child);
  }
}

void try_route(const sg::Host* from, const sg::Host* to) {
  std::vector<sg::Link*> links;
  double latency = 0;
  from->route_to(to, links, &latency);
  const bool blocked = std::ranges::any_of(links, [](const sg::Link* link) { return link->get_bandwidth() <= 0; });
  if (blocked || latency < 0 || (links.empty() && latency == 0)) {
    throw InputError(fmt::format("there is no usable route from {} to {}", from->get_name(), to->get_name()));
  }
}

// A line for each host: its cores and its name.
std::string describe_platform(const std::string& path, const std::string& text) {
  std::istringstream stream(text);
  boost::property_tree::ptree document;
  try {
    boost::property_tree::read_xml(stream, document);
  } catch (const boost::property_tree::xml_parser_error& error) {
    throw InputError(fmt::format("line {} is not well-formed XML: {}", error.line(), error.message()));
  }
  refuse_dynamic_parts(document);
  std::array<std::string, 4> words{"launchsim", "--log=root.thres:error", "--log=root.fmt:%m%n", "--log=no_loc"};
  std::array<char*, 5> arguments{words[0].data(), words[1].data(), words[2].data(), words[3].data(), nullptr};
  int count = words.size();
  // Not destroyed: the child ends without tidying up.
  static sg::Engine engine(&count, arguments.data());
  engine.load_platform(path);
  engine.seal_platform();
  const std::vector<sg::Host*> hosts = hosts_by_name(engine);
  if (hosts.empty()) throw InputError("it has no hosts");
  std::string lines;
  for (std::size_t at = 0; at < hosts.size(); ++at) {
    const std::size_t partners = std::min(at, hosts.size() <= most_hosts_with_all_routes_tried ? at : 1);
    for (std::size_t other = 0; other < partners; ++other) {
      try_route(hosts[at], hosts[other]);
      try_route(hosts[other], hosts[at]);
    }
    lines += fmt::format("{} {}\n", hosts[at]->get_core_count(), hosts[at]->get_name());
  }
  return lines;
}

[[noreturn]] void probe_and_exit(int pipe, const std::string& path, const std::string& text) {
  dup2(pipe, STDOUT_FILENO);
  dup2(pipe, STDERR_FILENO);
  const rlimit cpu{most_seconds_to_load, most_seconds_to_load};
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CPU, &cpu);
  setrlimit(RLIMIT_CORE, &no_core);
  try {
    std::fputs(describe_platform(path, text).c_str(), stdout);
    _exit(std::fflush(stdout) == 0 ? 0 : 1);
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    _exit(1);
  }
}

std::string read_until_closed(int pipe) {
  std::string text;
  std::array<char, 16384> block{};
  for (ssize_t count = 0; (count = read(pipe, block.data(), block.size())) > 0;) text.append(block.data(), count);
  close(pipe);
  return text;
}

}  // namespace

std::vector<Hardware> probe_platform_file(const std::filesystem::path& path) {
  const std::string text = read_text_file(path);
  if (std::error_code unsized; std::filesystem::file_size(path, unsized) != text.size()) {
    Place{.file = path.string()}.fail("SimGrid reads only a plain file with no byte-order mark");
  }
  std::array<int, 2> ends{};
  std::fflush(nullptr);
  const pid_t child = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (child < 0) throw std::system_error(errno, std::generic_category(), "fork");
  if (child == 0) probe_and_exit(ends[1], std::filesystem::absolute(path).string(), text);
  close(ends[1]);
  const std::string output = read_until_closed(ends[0]);
  int status = 0;
  waitpid(child, &status, 0);
  const std::vector<std::string_view> lines = split(trimmed(output), '\n');
  if (status != 0) {
    const std::string_view why = lines.front().empty() ? "SimGrid could not load it within a minute" : lines.front();
    Place{.file = path.string()}.fail(fmt::format("{:.400}", why));
  }
  std::vector<Hardware> hosts;
  for (const std::string_view line : lines) {
    const std::size_t blank = line.find(' ');
    if (const auto cores = parse_integer<std::uint32_t>(line.substr(0, blank))) {
      hosts.push_back({.name = std::string(line.substr(blank + 1)), .cpus = *cores});
    }
  }
  return hosts;
}

}  // namespace launchsim
