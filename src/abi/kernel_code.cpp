#include "abi/kernel_code.h"

#include <algorithm>

namespace gridsan::abi {

SourceLocation KernelCode::locate(Span span) const {
    SourceLocation location = lines[span.line];
    location.column = span.column;
    location.length = span.length;
    return location;
}

std::vector<bool> padding_bytes(const Type& type) {
    std::vector<bool> padding(type.size, !type.is_union && !type.members.empty());
    if (type.lanes == 3 && type.size % 3 != 0)
        std::fill(padding.begin() + type.size / 4 * 3, padding.end(), true);
    for (const Type::Member& member : type.members) {
        const std::vector<bool> element = padding_bytes(member.type);
        const std::uint64_t size = member.size();
        for (std::uint64_t byte = 0; byte < size && member.offset + byte < type.size; ++byte) {
            auto is_padding = padding[member.offset + byte];
            is_padding = element[byte % element.size()] || (type.is_union && is_padding);
        }
        if (type.is_union)
            std::fill(padding.begin() + std::min(size, type.size), padding.end(), true);
    }
    return padding;
}

} // namespace gridsan::abi
