#include "compiler/passes/tables.h"

#include "abi/encoding.h"
#include "abi/execution.h"
#include "compiler/passes/markers.h"
#include "support/error.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>

namespace gridsan::compiler {
namespace {

using namespace llvm;

Construct construct_of(abi::SiteKind kind) {
    switch (kind) {
    case abi::SiteKind::Read: return Construct::Read;
    case abi::SiteKind::Write: return Construct::Write;
    case abi::SiteKind::Branch: return Construct::Condition;
    case abi::SiteKind::Division: return Construct::Division;
    case abi::SiteKind::Atomic:
    case abi::SiteKind::Call: return Construct::Call;
    default: return Construct::Statement;
    }
}

/// The name and size of what a variable holds, or of its elements if it is an array.
abi::Type element_of(const DIType* type) {
    abi::Type element;
    while (type != nullptr) {
        const auto* composite = dyn_cast<DICompositeType>(type);
        if (composite != nullptr && composite->getTag() == dwarf::DW_TAG_array_type && !composite->isVector()) {
            element.name.clear();
            type = composite->getBaseType();
            continue;
        }
        if (element.name.empty())
            element.name = type->getName();
        element.size = type->getSizeInBits() / 8;
        const auto* alias = dyn_cast<DIDerivedType>(type);
        type = alias != nullptr && element.size == 0 ? alias->getBaseType() : nullptr;
    }
    return element;
}

} // namespace

abi::Span Tables::span(SourceLocation location) {
    if (location.line == 0)
        return {};
    const auto [entry, is_new] = lines_.try_emplace({location.file, location.line}, code.lines.size());
    const abi::Span span{entry->second, location.column, location.length};
    if (is_new)
        code.lines.push_back(std::move(location));
    return span;
}

abi::Span Tables::span(const DILocation* at, Construct construct) {
    const auto [entry, is_new] = spans_.try_emplace({at, static_cast<unsigned>(construct)});
    if (is_new)
        entry->second = span(index_.locate(at, construct));
    return entry->second;
}

std::uint32_t Tables::type(const abi::Type& type) {
    auto [entry, is_new] = types_.try_emplace({type.name, type.size}, code.types.size());
    // Structs of two scopes may share a name.
    if (!is_new && !type.members.empty() && !code.types[entry->second].members.empty())
        if (const std::string layout = abi::encode(type); layout != abi::encode(code.types[entry->second]))
            std::tie(entry, is_new) = types_.try_emplace({layout, type.size}, code.types.size());
    if (is_new)
        code.types.push_back(type);
    else if (!type.members.empty() || type.lanes > 1)
        code.types[entry->second] = type; // Debug information gives only a name and a size.
    return entry->second;
}

std::uint32_t Tables::site(const Instruction& at, abi::SiteKind kind, std::uint32_t size, std::uint32_t alignment) {
    const DILocation* location = at.getDebugLoc().get();
    abi::Site site{kind, span(location, construct_of(kind)), size, alignment};
    if (const MDNode* lane = at.getMetadata(lane_metadata)) {
        site.lane_offset = mdconst::extract<ConstantInt>(lane->getOperand(0))->getZExtValue();
        site.vector_alignment = mdconst::extract<ConstantInt>(lane->getOperand(1))->getZExtValue();
    }
    // A huge kernel shares one site among all calls of a function, to stay under the limit.
    if (location != nullptr && code.sites.size() < abi::max_sites / 2)
        for (const DILocation* call = location->getInlinedAt(); call != nullptr; call = call->getInlinedAt())
            site.callers.push_back(span(call, Construct::Call));

    const auto [entry, is_new] = sites_.try_emplace(
        {kind, site.span, size, alignment, site.lane_offset, site.vector_alignment, site.callers}, code.sites.size());
    if (!is_new)
        return entry->second;
    if (code.sites.size() == abi::max_sites)
        refuse(at, "the kernel has more than " + std::to_string(abi::max_sites) + " operations to check");
    if (const abi::Type* accessed = size != 0 ? index_.accessed_type(location, size) : nullptr)
        site.type = type(*accessed);
    code.sites.push_back(std::move(site));
    return entry->second;
}

std::uint32_t Tables::add_object(abi::Object object) {
    if (code.objects.size() == abi::max_objects)
        throw Error("the kernel has more than " + std::to_string(abi::max_objects) + " variables");
    code.objects.push_back(std::move(object));
    return code.objects.size() - 1;
}

abi::Object Tables::describe(const DIVariable* variable, abi::Storage storage, abi::Space space) {
    abi::Object object{storage, space};
    if (variable != nullptr) {
        object.name = variable->getName();
        object.declared = span(index_.declaration(variable->getFilename().str(), variable->getLine(), object.name));
        object.type = type(element_of(variable->getType()));
    }
    return object;
}

void Tables::refuse(const Instruction& at, const std::string& reason) const {
    const SourceLocation location = index_.locate(at.getDebugLoc().get(), Construct::Call);
    throw Error(location.line == 0 ? reason : location.file + ":" + std::to_string(location.line) + ": " + reason);
}

} // namespace gridsan::compiler
