#include "compiler/source/source_index.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Support/Path.h>

#include <optional>

namespace gridsan::compiler {
namespace {

std::optional<std::uint32_t> file_number(const SourceTables& tables, std::string_view name) {
    const auto file = llvm::find(tables.files, plain_file_name(name));
    if (file == tables.files.end())
        return std::nullopt;
    return file - tables.files.begin();
}

/// A debug location in the terms of the tables that cover it.
struct IndexedPoint {
    const SourceTables* tables = nullptr;
    SourceTables::Point point;

    IndexedPoint(const std::vector<SourceTables>& parts, const llvm::DILocation* at) {
        if (at == nullptr)
            return;
        const llvm::DICompileUnit* unit = at->getScope()->getSubprogram()->getUnit();
        for (const SourceTables& part : parts) {
            if (unit != nullptr && unit->getFlags() != part.unit_id)
                continue;
            if (const auto file = file_number(part, at->getFilename())) {
                tables = &part;
                point = {*file, at->getLine(), at->getColumn()};
                return;
            }
        }
    }

    template <class Table>
    [[nodiscard]] const typename Table::mapped_type* find(Table SourceTables::* table,
                                                          const typename Table::key_type& key) const {
        if (tables == nullptr)
            return nullptr;
        const auto entry = (tables->*table).find(key);
        return entry == (tables->*table).end() ? nullptr : &entry->second;
    }
};

/// Of the word or the single character at a column.
std::uint32_t word_length(llvm::StringRef line, std::uint32_t column) {
    if (column == 0 || column > line.size())
        return 0;
    const auto word = line.substr(column - 1).take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
    return std::max<std::uint32_t>(word.size(), 1);
}

/// 0 for a type without members.
std::uint64_t end_of_members(const abi::Type& type) {
    std::uint64_t end = 0;
    for (const abi::Type::Member& member : type.members)
        end = std::max(end, member.offset + member.size());
    return end;
}

} // namespace

std::string plain_file_name(std::string_view name) {
    llvm::SmallString<128> path(name);
    llvm::sys::path::remove_dots(path);
    return std::string(path);
}

SourceLocation SourceTables::location(const Span& span) const {
    const Line& line = lines.at(span.line);
    return {files.at(line.file), line.number, span.column, span.length, line.text};
}

SourceLocation SourceIndex::locate(const llvm::DILocation* at, Construct construct) const {
    if (at == nullptr)
        return {};
    const IndexedPoint here(parts_, at);
    // All that an inlined builtin does has the call's location, and a store to one lane also loads the vector.
    for (const Construct kind : {construct, Construct::Call, Construct::Write, Construct::Read})
        if (const auto* span = here.find(&SourceTables::constructs, {here.point, kind}))
            return here.tables->location(*span);

    SourceLocation location{plain_file_name(at->getFilename()), at->getLine(), at->getColumn()};
    if (const auto* line = here.find(&SourceTables::line_at, {here.point.file, here.point.line})) {
        location.text = here.tables->lines.at(*line).text;
        location.length = word_length(location.text, location.column);
    }
    return location;
}

SourceLocation SourceIndex::declaration(const std::string& file, std::uint32_t line, const std::string& name) const {
    for (const SourceTables& part : parts_)
        if (const auto number = file_number(part, file))
            if (const auto entry = part.declarations.find({{*number, line}, name}); entry != part.declarations.end())
                return part.location(entry->second);
    return {plain_file_name(file), line};
}

const abi::Type* SourceIndex::accessed_type(const llvm::DILocation* at, std::uint64_t size) const {
    const IndexedPoint here(parts_, at);
    if (const auto* numbers = here.find(&SourceTables::accessed_types, here.point))
        for (const std::uint32_t number : *numbers) {
            const abi::Type& type = here.tables->types.at(number);
            // Neither a 3-vector's fourth lane is moved, nor in C++ the padding at the end of a class.
            if (type.size == size || (type.lanes == 3 && type.size / 4 * 3 == size) || end_of_members(type) == size)
                return &type;
        }
    return nullptr;
}

std::string SourceIndex::array_member(const llvm::DILocation* at) const {
    const IndexedPoint here(parts_, at);
    const std::string* name = here.find(&SourceTables::array_members, here.point);
    return name != nullptr ? *name : "";
}

bool SourceIndex::is_return(const llvm::DILocation* at) const {
    const IndexedPoint here(parts_, at);
    return here.find(&SourceTables::returns, here.point) != nullptr;
}

} // namespace gridsan::compiler
