#pragma once

#include <deque>
#include <map>

namespace bytelift {

/// Numbers distinct keys in the order of their first use. References to keys stay valid.
template <typename Key>
class Interner {
public:
    int intern(const Key& key) {
        const auto [entry, isNew] = ids_.try_emplace(key, size());
        if (isNew) keys_.push_back(key);
        return entry->second;
    }
    [[nodiscard]] const Key& operator[](int id) const { return keys_.at(id); }
    [[nodiscard]] int size() const { return static_cast<int>(keys_.size()); }
    [[nodiscard]] auto begin() const { return keys_.begin(); }
    [[nodiscard]] auto end() const { return keys_.end(); }

private:
    std::map<Key, int> ids_;
    std::deque<Key> keys_;
};

}  // namespace bytelift
