#pragma once

#include <functional>
#include <map>
#include <vector>

namespace cuconform {

// As std::ranges::stable_sort, which in libstdc++ 12 calls a function that Clang finds deprecated.
template <class Item, class Order, class Key>
void sort_stably(std::vector<Item>& items, Order order, Key key) {
  std::multimap<std::decay_t<std::invoke_result_t<Key, Item&>>, Item, Order> sorted(order);
  for (Item& item : items) {
    auto its_key = std::invoke(key, item);
    sorted.emplace(std::move(its_key), std::move(item));
  }
  items.clear();
  for (auto& entry : sorted) items.push_back(std::move(entry.second));
}

}  // namespace cuconform
