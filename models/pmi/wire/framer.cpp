#include "models/pmi/wire/framer.h"

#include <algorithm>
#include <charconv>

namespace launchsim::pmi {
namespace {

constexpr std::size_t slurm_read_size = 1024;

std::string_view take_front(std::string_view& input, std::size_t count) {
  const std::string_view front = input.substr(0, count);
  input.remove_prefix(front.size());
  return front;
}

// As atoi reads it.
std::size_t frame_length(std::string_view prefix) {
  prefix = prefix.substr(0, length_digits);
  prefix.remove_prefix(std::min(prefix.find_first_not_of(' '), prefix.size()));
  std::size_t length = 0;
  std::from_chars(prefix.data(), prefix.data() + prefix.size(), length);
  return length;
}

}  // namespace

Field Framer::next(Framing framing, std::string_view& input) {
  if (partial_ && partial_->skipping) {
    const std::size_t end = input.find('\n');
    take_front(input, end == std::string_view::npos ? end : end + 1);
    if (end == std::string_view::npos) return std::nullopt;
  }
  if (partial_ && partial_->handed_out) partial_.reset();
  if (input.empty()) return std::nullopt;
  if (framing == Framing::frames) return next_frame(input);
  if (framing == Framing::reads && !partial_ && !input.starts_with(block_start)) {
    return take_front(input, slurm_read_size);
  }
  return next_line(input);
}

Field Framer::next_line(std::string_view& input) {
  if (!partial_ && !input.starts_with(block_start)) {
    if (const std::size_t end = input.find('\n'); end < longest_line) return take_front(input, end + 1);
  }
  while (!input.empty()) {
    hold(input, std::min(std::min(input.find('\n'), input.size()) + 1, longest_line - held()));
    const std::string_view text = partial_->text;
    const bool whole = text.starts_with(block_start) ? text.ends_with(block_end) : text.ends_with('\n');
    if (!whole && text.size() < longest_line) continue;
    partial_->handed_out = true;
    partial_->skipping = !text.ends_with('\n');
    return text;
  }
  return std::nullopt;
}

Field Framer::next_frame(std::string_view& input) {
  if (!partial_ && input.size() >= length_digits) {
    const std::size_t size = length_digits + frame_length(input);
    if (size <= input.size()) return take_front(input, size).substr(length_digits);
  }
  if (held() < length_digits) hold(input, length_digits - held());
  if (held() < length_digits) return std::nullopt;
  const std::size_t size = length_digits + frame_length(partial_->text);
  hold(input, size - held());
  if (held() < size) return std::nullopt;
  partial_->handed_out = true;
  return std::string_view(partial_->text).substr(length_digits);
}

void Framer::hold(std::string_view& input, std::size_t count) {
  if (!partial_) partial_ = std::make_unique<Partial>();
  partial_->text.append(take_front(input, count));
}

}  // namespace launchsim::pmi
