// Scenarios as documents that can be edited and written out again, with their members in order.
#pragma once

#include "sim/formats/value.h"

namespace launchsim::study::fuzz {

Value text_member(std::string key, std::string_view text);
Value number_member(std::string key, double number);
Value object_member(std::string key, std::vector<Value> members);

Value* member_of(Value& object, std::string_view key);
void put(Value& object, Value member);  // in place of the member with its key, or at the end
bool remove(Value& object, std::string_view key);

std::string one_line(const Value& value);
// As a person would lay it out. Reading it gives the same document: "${" is escaped.
std::string laid_out(const Value& document);

}  // namespace launchsim::study::fuzz
