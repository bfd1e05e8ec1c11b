#include "sim/formats/value.h"

#include <algorithm>
#include <iterator>
#include <set>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace launchsim {
namespace {

struct LineCount {
  std::size_t current = 1;
  std::size_t of_last_token = 1;
};

// The parser reports no positions, but it takes its input one character at a time.
struct CountingCursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  reference operator*() const { return *at; }
  CountingCursor& operator++() {
    if (*at == '\n') ++lines->current;
    if (static_cast<unsigned char>(*at) > ' ') lines->of_last_token = lines->current;
    ++at;
    return *this;
  }
  bool operator==(const CountingCursor& other) const { return at == other.at; }

  const char* at;
  LineCount* lines;
};

class ValueBuilder {
 public:
  ValueBuilder(const std::string& file, const LineCount& lines) : file_(file), lines_(lines) {}
  Value take() { return std::move(root_); }

  bool null() { return add(Value::Type::null, "null"); }
  bool boolean(bool value) { return add(Value::Type::boolean, value ? "true" : "false"); }
  bool number_integer(std::int64_t value) { return add(Value::Type::number, std::to_string(value)); }
  bool number_unsigned(std::uint64_t value) { return add(Value::Type::number, std::to_string(value)); }
  bool number_float(double /*value*/, const std::string& text) { return add(Value::Type::number, text); }
  bool string(std::string& text) { return add(Value::Type::string, std::move(text)); }
  static bool binary(Json::binary_t& /*bytes*/) { return false; }
  bool start_object(std::size_t /*size*/) { return add(Value::Type::object, {}); }
  bool start_array(std::size_t /*size*/) { return add(Value::Type::list, {}); }
  bool end_array() { return end_object(); }
  bool end_object() {
    open_.pop_back();
    return true;
  }

  bool key(std::string& name) {
    if (name.size() > longest_key) here().fail(fmt::format("a key is longer than {} characters", longest_key));
    if (!open_.back().keys.insert(name).second) here().fail(fmt::format("the key '{:.80}' is given twice", name));
    key_ = std::move(name);
    return true;
  }

  bool parse_error(std::size_t /*offset*/, const std::string& /*token*/, const std::exception& error) const {
    std::string_view why = error.what();
    // What comes before is the library's error number and its own account of the place.
    why.remove_prefix(why.find(why.find(" - ") == std::string_view::npos ? "] " : "- ") + 2);
    here().fail(fmt::format("this is not valid JSON: {:.200}", why));
  }

 private:
  static constexpr std::size_t longest_key = 1024;
  static constexpr std::size_t longest_pointer = 200;

  struct Open {
    Value* value;
    std::set<std::string> keys;
  };

  Place here() const { return {file_, lines_.of_last_token, open_.empty() ? "" : open_.back().value->place.pointer}; }

  bool add(Value::Type type, std::string text) {
    if (++count_ > max_json_values) here().fail(fmt::format("more than {} values", max_json_values));
    Value value{.type = type, .text = std::move(text), .place = here()};
    Value* added = &root_;
    if (!open_.empty()) {
      Value& parent = *open_.back().value;
      const bool member = parent.type == Value::Type::object;
      if (member) value.key = std::move(key_);
      value.place.pointer += '/' + (member ? value.key : std::to_string(parent.items.size()));
      value.place.pointer = value.place.pointer.substr(0, longest_pointer);
      added = &parent.items.emplace_back();
    }
    *added = std::move(value);
    if (type == Value::Type::object || type == Value::Type::list) open_.push_back({added, {}});
    if (open_.size() > max_json_depth) here().fail(fmt::format("nested more than {} deep", max_json_depth));
    return true;
  }

  const std::string& file_;
  const LineCount& lines_;
  Value root_;
  std::vector<Open> open_;
  std::string key_;
  std::size_t count_ = 0;
};

}  // namespace

const Value* Value::find(std::string_view member) const {
  const auto found = std::find_if(items.begin(), items.end(), [&](const Value& item) { return item.key == member; });
  return found == items.end() ? nullptr : &*found;
}

void Value::reject(std::string_view what) const {
  const std::string found = type == Type::object   ? "an object"
                            : type == Type::list   ? "a list"
                            : type == Type::string ? fmt::format("\"{:.80}\"", text)
                                                   : text.substr(0, 80);
  place.fail(fmt::format("expected {}, but found {}", what, found));
}

void Value::write(Json& json) const {
  if (type == Type::object) {
    json = Json::object();
    for (const Value& item : items) item.write(json[item.key]);
  } else if (type == Type::list) {
    json = Json::array();
    for (const Value& item : items) item.write(json.emplace_back());
  } else {
    json = type == Type::string ? Json(text) : Json::parse(text);
  }
}

Value parse_json(std::string_view text, const std::string& file) {
  LineCount lines;
  ValueBuilder builder(file, lines);
  Json::sax_parse(CountingCursor{text.data(), &lines}, CountingCursor{text.data() + text.size(), &lines}, &builder,
                  Json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
  return builder.take();
}

const Json* follow_pointer(const Json& result, const std::string& pointer) {
  try {
    return &result.at(Json::json_pointer(pointer));
  } catch (const Json::exception&) {
    return nullptr;
  }
}

}  // namespace launchsim
