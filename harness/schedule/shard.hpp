// A selection in parts that need no coordination.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "harness/model/run_settings.hpp"

namespace cuconform {

// From "I/N". Throws UsageError.
Shard shard_named(const std::string& text);

// Deals the cases out like cards. Neighbours in a table cost about the same, so the shards are
// even in time as well as in number.
class ShardAssigner {
 public:
  using EveryId = std::function<void(const std::function<void(const std::string&)>&)>;
  // `text` is "I/N". Throws UsageError.
  ShardAssigner(const std::string& text, const EveryId& every_id);

  const Shard& shard() const { return shard_; }
  // Takes the same ids again, in order. Gives the position of those that are this shard's.
  std::optional<Index> assign(const std::string& id);

 private:
  Shard shard_;
  Index dealt_ = 0;
  std::unordered_map<std::uint64_t, Index> repeated_;  // by hash, the position once it is dealt
};

}  // namespace cuconform
