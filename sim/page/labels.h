// Short texts as numbers, so that millions of events can share a few of them.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>

namespace launchsim::page {

using Label = std::uint32_t;

class Labels {
 public:
  Label of(std::string_view text) {
    constexpr std::size_t longest = 160;
    text = text.substr(0, longest);
    if (const auto known = numbers_.find(text); known != numbers_.end()) return known->second;
    const auto label = static_cast<Label>(texts_.size());
    return numbers_[texts_.emplace_back(text)] = label;
  }
  const std::string& operator[](Label label) const { return texts_[label]; }

 private:
  std::deque<std::string> texts_;
  std::unordered_map<std::string_view, Label> numbers_;
};

}  // namespace launchsim::page
