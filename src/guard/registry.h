#pragma once

#include "opencl/call.h"
#include "support/immortal.h"

#include <memory>
#include <mutex>
#include <unordered_map>

namespace gridsan::guard {

/// What the guard knows about each object that the program holds a reference to. Thread-safe.
template <class Record>
class Registry {
public:
    static Registry& get() { return immortal<Registry>(); }

    /// For a new object, with one reference.
    void add(const void* handle, std::shared_ptr<Record> record) {
        Entry entry{std::move(record)};
        const std::lock_guard lock(mutex_);
        std::swap(entries_[handle], entry);
    }

    /// Keeps the count of references.
    void replace(const void* handle, std::shared_ptr<Record> record) {
        const std::lock_guard lock(mutex_);
        entries_[handle].record.swap(record);
    }

    /// Null for an unknown handle.
    std::shared_ptr<Record> find(const void* handle) {
        const std::lock_guard lock(mutex_);
        const auto entry = entries_.find(handle);
        return entry == entries_.end() ? nullptr : entry->second.record;
    }

    void retain(const void* handle) {
        const std::lock_guard lock(mutex_);
        if (const auto entry = entries_.find(handle); entry != entries_.end())
            ++entry->second.references;
    }

    /// Returns the record if that was the last reference.
    std::shared_ptr<Record> release(const void* handle) {
        const std::lock_guard lock(mutex_);
        const auto entry = entries_.find(handle);
        if (entry == entries_.end() || --entry->second.references > 0)
            return nullptr;
        return std::move(entries_.extract(entry).mapped().record);
    }

private:
    /// Records call the driver when they go, so none is destroyed with the mutex held.
    struct Entry {
        std::shared_ptr<Record> record;
        unsigned references = 1;
    };

    std::mutex mutex_;
    std::unordered_map<const void*, Entry> entries_;
};

} // namespace gridsan::guard
