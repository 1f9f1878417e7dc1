#include "harness/schedule/shard.hpp"

#include <xxhash.h>

#include <algorithm>

#include "harness/model/cases/axis.hpp"
#include "harness/model/errors.hpp"
#include "harness/model/text/names.hpp"
#include "reference/random.hpp"

namespace cuconform {

Shard shard_named(const std::string& text) {
  const auto parts = split(text, '/');
  if (parts.size() != 2) throw UsageError("--shard takes I/N, such as 2/8");
  const Index count = number_axis("N in --shard I/N", 1, 1, 1'000'000).parse(parts[1]);
  return {number_axis("I in --shard I/N", 1, 1, count).parse(parts[0]), count};
}

ShardAssigner::ShardAssigner(const std::string& text, const EveryId& every_id)
    : shard_(shard_named(text)) {
  std::vector<std::uint64_t> hashes;
  every_id([&](const std::string& id) { hashes.push_back(XXH3_64bits(id.data(), id.size())); });
  std::ranges::sort(hashes);
  for (std::size_t i = 0; i < hashes.size(); ++i) {
    if (i > 0 && hashes[i] == hashes[i - 1]) {
      repeated_.emplace(hashes[i], 0);
    } else {
      ++shard_.whole_cases;
      shard_.whole_hash += hashes[i];
    }
  }
}

std::optional<Index> ShardAssigner::assign(const std::string& id) {
  const auto repeated = repeated_.find(XXH3_64bits(id.data(), id.size()));
  Index position = repeated == repeated_.end() ? 0 : repeated->second;
  if (position == 0) position = ++dealt_;
  if (repeated != repeated_.end()) repeated->second = position;
  // Each round starts at another shard, or one would get all the largest of N sizes.
  const Index round = (position - 1) / shard_.count;
  const auto first = static_cast<Index>(Random(0, 0, round).bits() % shard_.count);
  if ((position + first) % shard_.count + 1 != shard_.number) return std::nullopt;
  return position;
}

}  // namespace cuconform
