#include "sim/formats/slurm_conf.h"

#include <algorithm>
#include <cctype>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include "models/core/text.h"
#include "sim/formats/files.h"

namespace launchsim {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view conf_blanks = " \t";

// Appends `line` without its comment and escapes. Returns whether the next line continues it.
bool append_conf_text(std::string_view line, std::string& statement) {
  for (std::size_t at = 0; at < line.size() && line[at] != '#'; ++at) {
    if (line[at] == '\\') {
      const std::string_view rest = trimmed(line.substr(at + 1));
      if (rest.empty() || (rest.front() == '#' && line[at + 1] != '#')) return true;
      ++at;
    }
    statement += line[at];
  }
  return false;
}

void refuse_template(std::string_view statement) {
  for (const std::string_view marker : {"{{", "{%", "<%", "${"}) {
    if (statement.find(marker) == std::string_view::npos) continue;
    throw InputError(fmt::format("'{}' marks a template; render it and give the result", marker));
  }
}

std::string_view take_conf_value(std::string_view& rest) {
  const bool quoted = rest.starts_with('"');
  const std::size_t end = quoted ? rest.find('"', 1) : std::min(rest.find_first_of(conf_blanks), rest.size());
  if (end == std::string_view::npos) throw InputError("a quotation mark is not closed");
  const std::string_view value = quoted ? rest.substr(1, end - 1) : rest.substr(0, end);
  rest = trimmed(rest.substr(quoted ? end + 1 : end));
  return value;
}

ConfLine split_conf_pairs(std::string_view rest, const Place& place) {
  const auto in_key = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  ConfLine pairs;
  while (!rest.empty()) {
    const std::size_t equals = rest.find('=');
    const std::string_view key = trimmed(rest.substr(0, equals));
    if (equals == std::string_view::npos || key.empty() || !std::all_of(key.begin(), key.end(), in_key)) {
      throw InputError(fmt::format("expected Key=value, but found '{:.60}'", rest));
    }
    rest = trimmed(rest.substr(equals + 1));
    pairs.push_back({std::string(key), std::string(take_conf_value(rest)), place});
  }
  return pairs;
}

bool is_present(const fs::path& path) {
  std::error_code unreadable;
  return fs::exists(path, unreadable);
}

}  // namespace

void ConfParser::add_file(const fs::path& path) {
  const auto is_this = [&](const fs::path& open) {
    std::error_code absent;
    return fs::equivalent(open, path, absent);
  };
  if (std::any_of(open_files_.begin(), open_files_.end(), is_this)) {
    throw InputError(fmt::format("{} includes itself", path.string()));
  }
  if (open_files_.size() > max_include_depth) {
    throw InputError(fmt::format("Include is nested more than {} deep", max_include_depth));
  }
  if (++files_read_ > max_conf_files) throw InputError(fmt::format("more than {} files are included", max_conf_files));
  open_files_.push_back(path);
  add_lines(read_lines(path));
  open_files_.pop_back();
}

void ConfParser::add_lines(std::span<const PlacedText> lines) {
  for (auto line = lines.begin(); line != lines.end();) {
    PlacedText statement{{}, line->place};
    for (bool continued = true; continued && line != lines.end(); ++line) {
      if (trimmed(line->text).find('\r') != std::string_view::npos)
        line->place.fail("lines end in CR alone; use LF or CRLF");
      continued = append_conf_text(line->text, statement.text);
    }
    statement.place.blame([&] { add_statement(statement); });
  }
}

void ConfParser::add_statement(const PlacedText& statement) {
  const std::string_view text = trimmed(statement.text);
  if (text.empty()) return;
  if (text.find("\u00a0") != std::string_view::npos)
    throw InputError("this line has a no-break space; use a plain one");
  refuse_template(text);
  const std::size_t blank = text.find_first_of(conf_blanks);
  if (blank != std::string_view::npos && equal_ignoring_case(text.substr(0, blank), "Include")) {
    add_file(locate(std::string(trimmed(text.substr(blank))), statement.place));
    return;
  }
  const ConfPair& first = lines_.emplace_back(split_conf_pairs(text, statement.place)).front();
  if (equal_ignoring_case(first.key, "ClusterName")) cluster_name_ = first.value;
}

fs::path ConfParser::locate(std::string name, const Place& place) const {
  boost::replace_all(name, "%c", cluster_name_);
  fs::path path(name);
  if (path.is_relative()) return place.resolve(name);
  for (const auto& [from, to] : mappings_) {
    const fs::path inside = path.lexically_relative(from);
    if (inside == ".") return to;
    if (!inside.empty() && *inside.begin() != "..") return to / inside;
  }
  if (is_present(path)) return path;
  // The files were copied from the site: take the longest tail of the path that exists beside the including file.
  for (std::size_t slash = 0; slash != std::string::npos; slash = name.find('/', slash + 1)) {
    if (fs::path copy = place.resolve(name.substr(slash + 1)); is_present(copy)) return copy;
  }
  throw InputError(fmt::format("cannot find {}; copy it beside this file, or map its folder with slurm.paths", name));
}

}  // namespace launchsim
