#pragma once

#include "abi/kernel_code.h"
#include "compiler/source/source_index.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Instruction.h>

#include <map>
#include <tuple>

namespace llvm {
class DIVariable;
}

namespace gridsan::compiler {

/// Builds the tables that go with a kernel's code, and turns IR locations into the user's.
class Tables {
public:
    explicit Tables(const SourceIndex& index) : index_(index) {}

    abi::KernelCode code;

    [[nodiscard]] const SourceIndex& index() const { return index_; }
    abi::Span span(SourceLocation location);
    abi::Span span(const llvm::DILocation* at, Construct construct);
    std::uint32_t type(const abi::Type& type);
    std::uint32_t site(const llvm::Instruction& at, abi::SiteKind kind, std::uint32_t size = 0,
                       std::uint32_t alignment = 1);
    std::uint32_t add_object(abi::Object object);
    /// An object with the name, place and element type of a variable, which is null for a temporary.
    abi::Object describe(const llvm::DIVariable* variable, abi::Storage storage, abi::Space space);

    /// Throws an Error that names the line of something gridsan cannot run.
    [[noreturn]] void refuse(const llvm::Instruction& at, const std::string& reason) const;

private:
    using SiteKey = std::tuple<abi::SiteKind, abi::Span, std::uint32_t, std::uint32_t, std::uint32_t, std::uint32_t,
                               std::vector<abi::Span>>;

    const SourceIndex& index_;
    std::map<std::pair<std::string, std::uint32_t>, std::uint32_t> lines_;
    std::map<std::pair<std::string, std::uint64_t>, std::uint32_t> types_;
    std::map<SiteKey, std::uint32_t> sites_;
    llvm::DenseMap<std::pair<const llvm::DILocation*, unsigned>, abi::Span> spans_;
};

} // namespace gridsan::compiler
