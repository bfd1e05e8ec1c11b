#include "sim/formats/hostlist.h"

#include <cstdint>
#include <optional>

#include <fmt/core.h>

#include "models/core/errors.h"
#include "models/core/text.h"

namespace launchsim {
namespace {

constexpr std::size_t longest_host_name = 255;
constexpr std::string_view host_separators = ", \t\r\n";

struct NumberRange {
  std::uint64_t first;
  std::uint64_t last;
  std::size_t width;  // numbers are padded with zeros to this
};

// Some text, and the numbers that follow it unless it ends the name.
struct NamePart {
  std::string_view text;
  std::vector<NumberRange> ranges;
};

class HostlistReader {
 public:
  explicit HostlistReader(std::string_view expression) : expression_(expression), rest_(expression) {}

  std::vector<std::string> expand() {
    std::vector<std::vector<NamePart>> patterns;
    while (!rest_.empty()) {
      if (host_separators.find(rest_.front()) == std::string_view::npos) {
        patterns.push_back(read_pattern());
      } else {
        rest_.remove_prefix(1);
      }
    }
    std::vector<std::string> names;
    names.reserve(total_);
    for (const auto& pattern : patterns) append_names("", pattern, names);
    return names;
  }

 private:
  [[noreturn]] void refuse(std::string_view why) const {
    throw InputError(fmt::format("host list '{:.80}' {}", expression_, why));
  }
  void limit(std::uint64_t count) const {
    if (count > max_hosts) refuse(fmt::format("names more than {} hosts", max_hosts));
  }

  NumberRange read_range(std::string_view text) const {
    const std::size_t dash = text.find('-');
    const std::string_view low = trimmed(text.substr(0, dash));
    const auto first = parse_integer<std::uint64_t>(low);
    const auto last =
        parse_integer<std::uint64_t>(dash == std::string_view::npos ? low : trimmed(text.substr(dash + 1)));
    if (!first || !last || *last < *first) refuse(fmt::format("has '{:.40}' in place of a rising range", text));
    limit(*last - *first);
    return {*first, *last, low.size()};
  }

  std::vector<NamePart> read_pattern() {
    std::vector<NamePart> parts;
    std::uint64_t count = 1;
    std::size_t length = 0;
    for (bool more = true; more;) {
      NamePart& part = parts.emplace_back(NamePart{rest_.substr(0, rest_.find_first_of("[], \t\r\n")), {}});
      rest_.remove_prefix(part.text.size());
      if (rest_.starts_with(']')) refuse("has a ']' with no '['");
      more = rest_.starts_with('[');
      if (more) limit(count *= read_ranges(part.ranges));
      length += part.text.size() + (more ? part.ranges.front().width : 0);
      if (length > longest_host_name) refuse(fmt::format("has a name of over {} characters", longest_host_name));
    }
    limit(total_ += count);
    return parts;
  }

  // Returns how many numbers the brackets hold.
  std::uint64_t read_ranges(std::vector<NumberRange>& ranges) {
    const std::size_t close = rest_.find(']');
    if (close == std::string_view::npos) refuse("has a '[' with no ']'");
    std::uint64_t count = 0;
    for (const std::string_view text : split(rest_.substr(1, close - 1), ',')) {
      const NumberRange& range = ranges.emplace_back(read_range(text));
      if (range.width > longest_host_name) refuse("has too long a number");
      limit(count += range.last - range.first + 1);
    }
    rest_.remove_prefix(close + 1);
    return count;
  }

  static void append_names(const std::string& prefix, std::span<const NamePart> parts,
                           std::vector<std::string>& names) {
    const NamePart& part = parts.front();
    if (part.ranges.empty()) names.push_back(prefix + std::string(part.text));
    for (const NumberRange& range : part.ranges) {
      for (std::uint64_t step = 0; step <= range.last - range.first; ++step) {
        append_names(fmt::format("{}{}{:0{}}", prefix, part.text, range.first + step, range.width), parts.subspan(1),
                     names);
      }
    }
  }

  std::string_view expression_;
  std::string_view rest_;
  std::uint64_t total_ = 0;
};

struct NumberedName {
  explicit NumberedName(std::string_view name)
      : prefix(name.substr(0, name.find_last_not_of("0123456789") + 1)),
        digits(name.substr(prefix.size())),
        number(parse_integer<std::uint32_t>(digits)) {}

  std::string_view prefix;
  std::string_view digits;
  std::optional<std::uint64_t> number;
};

// "1-3,7" for names that share a prefix.
std::string fold_numbers(std::span<const std::string> names) {
  std::string text;
  for (std::size_t first = 0, end = 0; first < names.size(); first = end) {
    const NumberedName start(names[first]);
    const auto continues = [&](std::size_t at) {
      return NumberedName(names[at]).digits == fmt::format("{:0{}}", *start.number + at - first, start.digits.size());
    };
    for (end = first + 1; end < names.size() && continues(end);) ++end;
    text += fmt::format("{}{}", first == 0 ? "" : ",", start.digits);
    if (end - first > 1) text += fmt::format("-{}", NumberedName(names[end - 1]).digits);
  }
  return text;
}

}  // namespace

std::vector<std::string> expand_hostlist(std::string_view expression) { return HostlistReader(expression).expand(); }

std::string compress_hostlist(std::span<const std::string> names) {
  std::string text;
  for (std::size_t first = 0, end = 0; first < names.size(); first = end) {
    const NumberedName start(names[first]);
    const auto alike = [&](const NumberedName& other) {
      return start.number && other.number && other.prefix == start.prefix;
    };
    for (end = first + 1; end < names.size() && alike(NumberedName(names[end]));) ++end;
    if (first != 0) text += ',';
    text += end - first == 1 ? names[first]
                             : fmt::format("{}[{}]", start.prefix, fold_numbers(names.subspan(first, end - first)));
  }
  return text;
}

}  // namespace launchsim
