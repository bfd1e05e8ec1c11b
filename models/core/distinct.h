#pragma once

#include <algorithm>
#include <vector>

namespace launchsim {

// Leaves them ascending, and each once.
template <class Item>
void make_distinct(std::vector<Item>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace launchsim
