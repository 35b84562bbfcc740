#pragma once

#include "abi/execution.h"
#include "abi/kernel_code.h"
#include "runtime/grid.h"

#include <optional>

/// Where undefined values came from, for the life of the process. Every function is thread-safe.
namespace gridsan::runtime {

class Bindings;

/// The variable or memory that nobody wrote.
struct UndefinedSource {
    std::uint64_t id = 0; ///< The same for every value that comes from this object of this kernel.
    std::string kernel;
    std::string name; ///< Empty for a temporary.
    abi::Storage storage{};
    SourceLocation declared;
    SourceLocation read; ///< Unknown for a variable in a register.
    abi::Language language{};
    bool is_updated = false; ///< The read is an atomic's.
    std::uint64_t elements = 0;
    std::uint64_t group_items = 0;
    HostTrace created;
};

/// The latest store that put the value into global memory.
struct UndefinedStore {
    std::string kernel;
    std::string name;
    std::uint64_t begin = 0; ///< Of the buffer in its allocation.
    std::uint64_t element_size = 0;
    SourceLocation location;
    std::uint32_t site = 0;
};

struct OriginStory {
    UndefinedSource source;
    std::optional<UndefinedStore> store;
};

/// The origin of what `site` reads from a part of `object` that was never written.
abi::Origin origin_of_read(const Bindings& bindings, std::uint32_t object, std::uint32_t site);
/// The origin of an undefined value once `site` has stored it in the global `object`.
abi::Origin origin_after_store(const Bindings& bindings, abi::Origin value, std::uint32_t object, std::uint32_t site);

/// For any origin but abi::reported_origin that the kernel of `bindings` has met.
OriginStory story_of(const Bindings& bindings, abi::Origin origin);
/// For an interned origin.
OriginStory story_of(abi::Origin origin);

std::uint64_t source_id(const Bindings& bindings, std::uint32_t object);
/// Notes that a finding accounts for the values from a source, so that the host's reading them is no further one.
void mark_explained(std::uint64_t source);
bool is_explained(std::uint64_t source);

} // namespace gridsan::runtime
