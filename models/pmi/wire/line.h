// The text of one PMI message: "cmd=NAME key=value\n" in PMI-1, "LENGTHcmd=NAME;key=value;" in PMI-2.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <boost/container/small_vector.hpp>

namespace launchsim::pmi {

enum class Version : std::uint8_t { pmi1 = 1, pmi2 = 2 };

struct Dialect {
  Version version;
  bool doubles_semicolons = true;  // PMI-2's escape, which Slurm's server does not know
};

using Field = std::optional<std::string_view>;

inline constexpr std::size_t length_digits = 6;
inline constexpr std::size_t longest_key = 64;
inline constexpr std::size_t longest_value = 1024;
inline constexpr std::string_view block_start = "mcmd=";
inline constexpr std::string_view block_end = "endcmd\n";

// Reads as far as the text is well formed. Its views last as long as it and the body do.
class Line {
 public:
  struct Pair {
    std::string_view name;
    std::string_view value;
  };
  using Pairs = boost::container::small_vector<Pair, 10>;

  Line(Dialect dialect, std::string_view body);
  Line(const Line&) = delete;
  Line& operator=(const Line&) = delete;

  Field command() const { return command_; }
  const Pairs& pairs() const { return pairs_; }
  Field find(std::string_view name) const;  // the first
  std::string_view unread() const { return unread_; }

 private:
  bool take_value(Dialect dialect, bool block, std::string_view& value);
  bool take_escaped_value(std::string_view& value);

  Field command_;
  Pairs pairs_;
  std::string_view unread_;
  std::string unescaped_;
};

class LineWriter {
 public:
  // `size_hint` saves growing the text.
  LineWriter(Dialect dialect, std::string_view command, std::size_t size_hint = 0);
  static LineWriter block(std::string_view command);  // PMI-1's form with one pair to a line

  LineWriter& add(std::string_view name, std::string_view value);
  std::string finish();

 private:
  LineWriter() = default;

  Dialect dialect_{Version::pmi1};
  bool block_ = false;
  std::string text_;
};

}  // namespace launchsim::pmi
