#include "runtime/memory/origins.h"

#include "runtime/bindings.h"
#include "runtime/memory/shadow.h"
#include "support/immortal.h"

#include <set>

namespace gridsan::runtime {
namespace {

constexpr std::uint32_t no_site = ~0U;

struct OriginTable {
    /// The kernel, object and site, and for a store the origin of the value before any store.
    using Key = std::tuple<std::uint64_t, std::uint32_t, std::uint32_t, abi::Origin>;
    struct Entry {
        OriginStory story;
        abi::Origin root;
    };

    std::mutex mutex;
    std::map<Key, abi::Origin> origins;
    std::vector<Entry> entries;
    std::set<std::uint64_t> explained;

    Entry& entry(abi::Origin origin) { return entries[origin - abi::first_interned_origin]; }

    /// The origin, and whether its story is yet to be written.
    std::pair<abi::Origin, bool> intern(const Key& key) {
        const auto [found, is_new] = origins.try_emplace(key, abi::first_interned_origin + entries.size());
        if (is_new)
            entries.push_back({{}, found->second});
        return {found->second, is_new};
    }
};

OriginTable& origin_table() {
    return immortal<OriginTable>();
}

/// Variables in registers have origins that mean something only while their kernel runs.
abi::Origin lasting_origin(const Bindings& bindings, abi::Origin origin) {
    if (origin >= abi::first_interned_origin)
        return origin;
    return origin_of_read(bindings, origin == abi::absent_lane_origin ? 0 : origin - abi::first_variable_origin,
                          no_site);
}

} // namespace

std::uint64_t source_id(const Bindings& bindings, std::uint32_t object) {
    return bindings.kernel.serial() << 32 | object;
}

abi::Origin origin_of_read(const Bindings& bindings, std::uint32_t object, std::uint32_t site) {
    const Kernel& kernel = bindings.kernel;
    OriginTable& table = origin_table();
    const std::lock_guard lock(table.mutex);
    const auto [origin, is_new] = table.intern({kernel.serial(), object, site, 0});
    UndefinedSource& source = table.entry(origin).story.source;
    const abi::Object& declared = bindings.declaration(object);
    if (is_new)
        source = {source_id(bindings, object),
                  kernel.info().name,
                  declared.name,
                  declared.storage,
                  kernel.locate(declared.declared),
                  site != no_site ? kernel.locate(kernel.code().sites[site].span) : SourceLocation{},
                  kernel.language(),
                  site != no_site && kernel.code().sites[site].kind == abi::SiteKind::Atomic,
                  bindings.objects[object].view.size /
                      std::max<std::uint64_t>(kernel.code().types[declared.type].size, 1),
                  volume(bindings.launch.grid.local)};
    if (const std::uint32_t region = bindings.objects[object].region; region != BoundObject::no_region)
        source.created = bindings.regions[region].memory->description().created;
    return origin;
}

abi::Origin origin_after_store(const Bindings& bindings, abi::Origin value, std::uint32_t object, std::uint32_t site) {
    const Kernel& kernel = bindings.kernel;
    value = lasting_origin(bindings, value);
    OriginTable& table = origin_table();
    const std::lock_guard lock(table.mutex);
    bindings.regions[bindings.objects[object].region].memory->shadow().has_new_origins = true;
    const abi::Origin root = table.entry(value).root;
    const auto [origin, is_new] = table.intern({kernel.serial(), object, site, root});
    if (is_new) {
        const abi::Object& declared = bindings.declaration(object);
        const UndefinedStore store{kernel.info().name,
                                   declared.name,
                                   bindings.objects[object].begin,
                                   kernel.code().types[declared.type].size,
                                   kernel.locate(kernel.code().sites[site].span),
                                   site};
        table.entry(origin) = {{table.entry(root).story.source, store}, root};
    }
    return origin;
}

OriginStory story_of(abi::Origin origin) {
    const std::lock_guard lock(origin_table().mutex);
    return origin_table().entry(origin).story;
}

OriginStory story_of(const Bindings& bindings, abi::Origin origin) {
    return story_of(lasting_origin(bindings, origin));
}

void mark_explained(std::uint64_t source) {
    const std::lock_guard lock(origin_table().mutex);
    origin_table().explained.insert(source);
}

bool is_explained(std::uint64_t source) {
    const std::lock_guard lock(origin_table().mutex);
    return origin_table().explained.contains(source);
}

} // namespace gridsan::runtime
