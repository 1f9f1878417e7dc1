// What the preloaded library and the auditor tell each other. Each call that is new, or that is to
// be checked, gets a connection of its own, so that the program never holds a descriptor of ours.
#pragma once

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <vector>

namespace cuconform::exchange {

// The name of the auditor's socket, the path of the shared memory, and "every" or "sample".
inline constexpr auto variable = "CUCONFORM_AUDIT";

using Word = std::uint64_t;

// A function's parameters, one letter each.
enum Letter : char {
  byte = 'c',
  int32 = 'i',
  int64 = 'l',
  floating = 'f',
  pointer = 'p',
  stream = 's',
  object = 'o',      // a handle or a descriptor
  new_object = 'n',  // where one is returned
  attribute = 'a',   // a pointer to a value, with its size after it
};

// One that initialises gets the program's own memory, and its size.
enum class Role : char { computes, creates, initialises, sets, destroys };

// The shared memory begins with these, so that a process that is killed has still been counted.
struct Counter {
  Word direct;
  Word captured;  // in a CUDA graph
};
inline constexpr Word most_signatures = 1 << 20;
inline constexpr Word counter_bytes = most_signatures * sizeof(Counter);

enum class Wish : Word { count, check_if_idle, check, check_in_full };

// The auditor answers a call with any number of these.
enum class Order : Word {
  count_as,  // a signature, whether it can be checked, and the host scalars that tell it apart
  read,      // one region, which comes back in the reply
  copy,      // regions, into the shared memory
  call,      // the reply is its status
  end,
};

enum class Reply : Word { done, unreadable, stream_is_blocked, gpu_error };

// So many runs of bytes, `pitch` apart, which arrive side by side.
struct Region {
  Word address;
  Word width;
  Word pitch;
  Word runs;
  Word offset;
  Word on_host;
};

// The other side has ended, or has given the call up.
struct Broken : std::runtime_error {
  Broken() : std::runtime_error("the connection ended") {}
};

class Message {
 public:
  template <class... Values>
  explicit Message(const Values&... values) {
    (put(values), ...);
  }

  template <class Value>
  void put(const Value& value) {
    static_assert(std::is_trivially_copyable_v<Value> && sizeof value % sizeof(Word) == 0);
    bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  void put(const std::string& text) {
    put(Word{text.size()});
    bytes_ += text;
  }
  template <class Value>
  void put(const std::vector<Value>& values) {
    put(Word{values.size()});
    for (const Value& value : values) put(value);
  }

  template <class Value = Word>
  Value take() {
    Value value;
    std::memcpy(&value, next(sizeof value), sizeof value);
    return value;
  }
  std::string take_text() {
    const Word size = take();
    return {next(size), size};
  }
  template <class Value = Word>
  std::vector<Value> take_list() {
    std::vector<Value> values;
    for (Word left = take(); left > 0; --left) values.push_back(take<Value>());
    return values;
  }

 private:
  friend class Connection;
  const char* next(std::size_t size) {
    if (size > bytes_.size() - taken_) throw Broken();
    taken_ += size;
    return bytes_.data() + taken_ - size;
  }

  std::string bytes_;
  std::size_t taken_ = 0;
};

// It serves only a process of the same user, since any user can reach an abstract socket.
class Connection {
 public:
  explicit Connection(int socket) : socket_(socket) {}
  explicit Connection(const std::string& name)
      : socket_(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    sockaddr_un address{.sun_family = AF_UNIX};
    const std::size_t length = name.copy(address.sun_path + 1, sizeof address.sun_path - 1);
    while (connect(socket_, reinterpret_cast<sockaddr*>(&address),
                   sizeof address.sun_family + 1 + length) != 0 &&
           errno == EINTR) {
    }
  }
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { close(socket_); }

  void send(const Message& message) const {
    const std::string bytes = Message(message.bytes_).bytes_;
    transfer(bytes.size(), [&](std::size_t done) {
      return ::send(socket_, bytes.data() + done, bytes.size() - done, MSG_NOSIGNAL);
    });
  }

  Message receive() const {
    Word size = 0;
    receive(reinterpret_cast<char*>(&size), sizeof size);
    Message message;
    message.bytes_.resize(size);
    receive(message.bytes_.data(), size);
    return message;
  }

 private:
  void receive(char* to, std::size_t size) const {
    transfer(size, [&](std::size_t done) { return recv(socket_, to + done, size - done, 0); });
  }

  template <class Step>
  void transfer(std::size_t size, Step step) const {
    ucred peer{};
    socklen_t length = sizeof peer;
    if (getsockopt(socket_, SOL_SOCKET, SO_PEERCRED, &peer, &length) != 0 || peer.uid != geteuid())
      throw Broken();
    for (std::size_t done = 0; done < size;) {
      const ssize_t count = step(done);
      if (count == 0 || (count < 0 && errno != EINTR)) throw Broken();
      if (count > 0) done += count;
    }
  }

  int socket_;
};

}  // namespace cuconform::exchange
