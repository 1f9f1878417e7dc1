#include "harness/run/protocol.hpp"

#include <sys/socket.h>

#include <cerrno>
#include <cstring>
#include <nlohmann/json.hpp>

template <>
struct nlohmann::adl_serializer<cuconform::Matrix> {
  static void to_json(json& to, const cuconform::Matrix& a) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(a.parts().data());
    to = {a.rows(), a.cols(), a.complex(), json::binary({bytes, bytes + a.parts().size_bytes()})};
  }
  static void from_json(const json& from, cuconform::Matrix& a) {
    a = {from[0], from[1], from[2]};
    std::ranges::copy(from[3].get_binary(), reinterpret_cast<std::uint8_t*>(a.parts().data()));
  }
};

namespace cuconform {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Failure, check, symptoms, input, members, first_member, ratio,
                                   limit, message)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GpuState, sm_mhz, memory_mhz, busy, throttled)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sample, microseconds, gpu)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outcome, state, reason, failures, closest_check, ratio, limit,
                                   seconds, input_hash, sample)

namespace message {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Setup, toolkit, symbols, bug_folders, lanes, inputs, gpu,
                                   workers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Assignment, position, id, alone, input, timed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(VisibleGpu, name, bus)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Loaded, environment, gpus)
// NOLINTBEGIN(misc-use-internal-linkage): nlohmann finds them only in the type's own namespace
inline void to_json(nlohmann::json& /*json*/, const Ready& /*message*/) {}
inline void from_json(const nlohmann::json& /*json*/, Ready& /*message*/) {}
// NOLINTEND(misc-use-internal-linkage)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Refused, reason)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Started, position)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finished, position, outcome)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Lost, error)
}  // namespace message

namespace {

// The body is MessagePack, which unlike JSON carries NaN.
struct FrameHeader {
  std::uint32_t kind;
  std::uint32_t bytes;
};

template <std::size_t kind = 0>
Message decode_message(std::size_t wanted, const nlohmann::json& body) {
  if constexpr (kind + 1 < std::variant_size_v<Message>)
    if (wanted != kind) return decode_message<kind + 1>(wanted, body);
  return body.get<std::variant_alternative_t<kind, Message>>();
}

}  // namespace

void Channel::send(const std::vector<Message>& messages) {
  std::vector<std::uint8_t> frames;
  for (const Message& message : messages) {
    const std::size_t start = frames.size();
    frames.resize(start + sizeof(FrameHeader));
    std::visit([&](const auto& body) { nlohmann::json::to_msgpack(body, frames); }, message);
    const FrameHeader header{static_cast<std::uint32_t>(message.index()),
                             static_cast<std::uint32_t>(frames.size() - start - sizeof header)};
    std::memcpy(frames.data() + start, &header, sizeof header);
  }
  const std::scoped_lock lock(sending_);
  for (std::size_t sent = 0; sent < frames.size();) {
    const ssize_t count = ::send(socket_, frames.data() + sent, frames.size() - sent, MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return;
    sent += std::max<ssize_t>(count, 0);
  }
}

std::optional<std::vector<Message>> Channel::receive() {
  std::array<std::uint8_t, 65536> chunk;
  const ssize_t count = TEMP_FAILURE_RETRY(recv(socket_, chunk.data(), chunk.size(), 0));
  if (count <= 0) return std::nullopt;
  received_.insert(received_.end(), chunk.begin(), chunk.begin() + count);

  std::vector<Message> messages;
  auto next = received_.begin();
  for (FrameHeader header{}; received_.end() - next >= Index{sizeof header};) {
    std::memcpy(&header, &*next, sizeof header);
    const auto body = next + sizeof header;
    if (received_.end() - body < header.bytes) break;
    next = body + header.bytes;
    messages.push_back(decode_message(header.kind, nlohmann::json::from_msgpack(body, next)));
  }
  received_.erase(received_.begin(), next);
  return messages;
}

}  // namespace cuconform
