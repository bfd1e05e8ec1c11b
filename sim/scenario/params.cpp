#include "sim/scenario/params.h"

#include <map>
#include <set>

#include <fmt/core.h>

#include "models/core/text.h"
#include "sim/formats/files.h"

namespace launchsim {
namespace {

// As JSON if it is JSON, so that numbers stay numbers.
Value value_of_setting(const std::string& text) {
  try {
    return parse_json(text, "--set");
  } catch (const InputError&) {
    return {.type = Value::Type::string, .text = text};
  }
}

class Placeholders {
 public:
  explicit Placeholders(Value* params) {
    if (params == nullptr) return;
    if (params->type != Value::Type::object) params->reject("an object");
    for (Value& param : params->items) params_[param.key] = &param;
  }

  void set(const std::string& setting) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos) throw InputError("expected NAME=VALUE");
    assign(named(setting.substr(0, equals)), value_of_setting(setting.substr(equals + 1)));
  }

  void fill(Value& value) {
    std::set<std::string_view> keys;
    for (Value& item : value.items) {
      item.place.blame([&] { item.key = filled(item.key); });
      if (value.type == Value::Type::object && !keys.insert(item.key).second) {
        item.place.fail(fmt::format("the key '{:.80}' is given twice", item.key));
      }
      fill(item);
    }
    if (value.type != Value::Type::string) return;
    value.place.blame([&] {
      if (value.text.starts_with("${") && value.text.find('}') == value.text.size() - 1) {
        assign(value, named(value.text.substr(2, value.text.size() - 3)));
      } else {
        value.text = filled(value.text);
      }
    });
  }

 private:
  Value& named(const std::string& name) const {
    if (const auto found = params_.find(name); found != params_.end()) return *found->second;
    std::vector<std::string_view> names;
    names.reserve(params_.size());
    for (const auto& param : params_) names.emplace_back(param.first);
    throw InputError(unknown_name("param", name, names));
  }

  void spend(std::size_t bytes) {
    if ((added_ += bytes) > max_file_size) {
      throw InputError(fmt::format("params add more than the limit of {} MiB", max_file_size >> 20));
    }
  }

  // Errors go on naming the place of use.
  void assign(Value& to, const Value& from) {
    spend(sizeof(Value) + from.text.size() + from.key.size());
    to.type = from.type;
    to.text = from.text;
    to.items.clear();
    for (const Value& item : from.items) assign(to.items.emplace_back(Value{.key = item.key, .place = to.place}), item);
  }

  std::string filled(std::string_view text) {
    std::string result;
    for (std::size_t open = 0; (open = text.find("${")) != std::string_view::npos;) {
      const std::size_t close = text.find('}', open);
      if (close == std::string_view::npos) throw InputError("a '${' has no '}'");
      result += text.substr(0, open);
      if (open > 0 && text[open - 1] == '$') {
        result += text.substr(open + 1, close - open);
      } else {
        const Value& param = named(std::string(text.substr(open + 2, close - open - 2)));
        if (param.type == Value::Type::list || param.type == Value::Type::object) {
          throw InputError(fmt::format("the param '{}' is a list or object, and cannot stand inside text", param.key));
        }
        spend(param.text.size());
        result += param.text;
      }
      text.remove_prefix(close + 1);
    }
    return result += text;
  }

  std::map<std::string, Value*> params_;
  std::size_t added_ = 0;
};

}  // namespace

void fill_in_params(Value& document, std::span<const std::string> settings) {
  Value* params = nullptr;
  for (Value& member : document.items) {
    if (member.key == "params") params = &member;
  }
  Placeholders placeholders(params);
  for (const std::string& setting : settings) {
    Place{.file = "--set " + setting}.blame([&] { placeholders.set(setting); });
  }
  for (Value& member : document.items) {
    if (&member != params) placeholders.fill(member);
  }
}

std::string escape_placeholders(std::string text) {
  for (std::size_t at = 0; (at = text.find("${", at)) != std::string::npos; at += 3) text.insert(at, 1, '$');
  return text;
}

}  // namespace launchsim
