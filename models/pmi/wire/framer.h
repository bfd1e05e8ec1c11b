// Cuts one connection's bytes into messages, however they are fragmented. It holds at most one message.
#pragma once

#include <memory>
#include <string>

#include "models/pmi/wire/line.h"

namespace launchsim::pmi {

enum class Framing : std::uint8_t {
  lines,   // PMI-1, and the greeting of both versions
  reads,   // PMI-1 as Slurm reads it: whatever one read of 1,024 bytes returns
  frames,  // PMI-2
};

class Framer {
 public:
  // A longer line is cut here, and the rest of it is skipped.
  static constexpr std::size_t longest_line = 64 << 10;

  // Takes bytes off `input` until a message is whole. The view lasts until the next call or the end of `input`'s text.
  // A PMI-2 length that is zero or no number gives an empty message.
  Field next(Framing framing, std::string_view& input);
  std::size_t held() const { return partial_ && !partial_->handed_out ? partial_->text.size() : 0; }

 private:
  struct Partial {
    std::string text;
    bool handed_out = false;
    bool skipping = false;
  };

  Field next_line(std::string_view& input);
  Field next_frame(std::string_view& input);
  void hold(std::string_view& input, std::size_t count);

  std::unique_ptr<Partial> partial_;  // null nearly always, since most writes are one whole message
};

}  // namespace launchsim::pmi
