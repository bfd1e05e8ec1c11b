#include "sim/faults/kinds.h"
#include "sim/faults/targets.h"

namespace launchsim::faults {
namespace {

// Drops messages of one type, or with `by` holds them up.
class MessageMishap final : public Fault {
 public:
  explicit MessageMishap(bool drops) : drops_(drops) {}

  std::vector<Field> fields(const Nameable& names) override {
    std::vector<Field> all{
        {"message", "Its type, as the trace names it.", message_form(names, message_), Need::required},
        {"from", "The senders; by default, any host.", hosts_form(names, from_)},
        {"to", "The receivers; by default, any host.", hosts_form(names, to_)},
        {"times", "How many are struck; by default, all.", form::integer(times_, 1, 1'000'000'000)},
        lasting_.field()};
    if (!drops_) all.push_back({"by", "How long each is held up.", form::duration(by_), Need::required});
    return all;
  }

  void apply(const Stage& stage) const override {
    const auto filter = std::make_shared<Filter>(*this, stage);
    stage.world.interfere(filter, {});
    lasting_.afterwards(stage, [&world = stage.world, filter] { world.stop_interfering(*filter); });
  }

 private:
  class Filter final : public Interference {
   public:
    Filter(const MessageMishap& fault, Stage stage) : fault_(fault), stage_(std::move(stage)) {}

    bool covers(HostId from, HostId to) const override {
      return fault_.from_.contains(from) && fault_.to_.contains(to);
    }
    bool swallows(const Frame& frame) override { return fault_.drops_ && strikes(frame); }
    Duration delays(const Frame& frame) override { return !fault_.drops_ && strikes(frame) ? fault_.by_ : 0ns; }

   private:
    bool strikes(const Frame& frame) {
      if (frame.message == nullptr || frame.message->name() != fault_.message_) return false;
      if (fault_.times_ != 0 && struck_ == fault_.times_) return false;
      stage_.fire();
      if (struck_++ == 0) {
        stage_.world.implicate(frame.from);
        stage_.world.implicate(frame.to);
      }
      return true;
    }

    const MessageMishap& fault_;
    Stage stage_;
    std::uint64_t struck_ = 0;
  };

  bool drops_;
  std::string_view message_;
  HostChoice from_;
  HostChoice to_;
  std::uint64_t times_ = 0;
  Duration by_{};
  Lasting lasting_;
};

}  // namespace

FaultKind drop_messages_kind() {
  return {
      "drop_messages",
      "Messages of a type vanish between hosts, as behind a faulty proxy: TCP does not notice. Fires with the first.",
      [] { return std::make_unique<MessageMishap>(true); }};
}

FaultKind delay_messages_kind() {
  return {
      "delay_messages",
      "Messages of a type are held up between hosts, with whatever follows on their connection. Fires with the first.",
      [] { return std::make_unique<MessageMishap>(false); }};
}

}  // namespace launchsim::faults
