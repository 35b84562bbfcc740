#pragma once

#include "compiler/vector/strides.h"

namespace gridsan::compiler {

/// Emits a batch's accesses to global and local memory. A read that nothing can race with is checked and done in line;
/// everything else goes through the runtime's race filter.
class SharedAccesses {
public:
    SharedAccesses(Lanes& lanes, const Strides& strides, const abi::KernelCode& code)
        : lanes_(lanes), builder_(lanes.builder), strides_(strides), code_(code) {}

    /// A varying vector comes back as an array, with a vector of lanes for each element.
    llvm::Value* load(llvm::CallInst& call, abi::Contest contest);
    void store(llvm::CallInst& call, abi::Contest contest);
    llvm::Value* atomic(llvm::CallInst& call, abi::Contest contest);

private:
    struct Read {
        std::uint32_t object;
        llvm::Value* offset;
        llvm::Type* type;
        std::uint32_t size;
        abi::Contest contest;

        [[nodiscard]] bool needs_filter() const {
            return contest == abi::Contest::Open || contest == abi::Contest::Leads;
        }
    };
    using Elements = llvm::SmallVector<llvm::Value*>;

    /// Lanes that are likely to lie `step` apart, from `start` on.
    struct Comb {
        llvm::Value* start;
        std::uint32_t step;
        bool is_reversed; ///< The last lane comes first.
        llvm::Value* holds;
    };

    /// Where the lanes read: all at a scalar `offset`, in a comb from it, or each at its own element of a vector.
    struct Reach {
        llvm::Value* offset;
        std::uint64_t bytes; ///< From each offset.
        const Comb* comb = nullptr;
    };

    std::optional<Comb> guess_comb(llvm::Value* offset, std::uint32_t size, std::uint32_t element_bytes);
    llvm::Value* in_order_of(const Comb& comb, llvm::Value* lanes);
    void check_comb(bool stores, std::uint32_t object, const Comb& comb, std::uint32_t size, abi::Contest contest);
    llvm::Value* fits(const Read& read, const Reach& reach, std::size_t size_field);
    llvm::Value* is_written(const Read& read, const Reach& reach);
    /// Goes to `simple` if the kernel may do the read itself, after the runtime's check if it needs the filter.
    void choose_path(const Read& read, const Reach& reach, llvm::BasicBlock* simple, llvm::BasicBlock* general);
    llvm::Value* address(std::uint32_t object, llvm::Value* offset);
    llvm::Value* load_shared_value(const Read& read, llvm::Value* offset);
    Elements load_row(llvm::Type* type, llvm::Value* address, std::uint32_t step);
    Elements load_through_runtime(const Read& read);
    Elements load_or_fall_back(const Read& read, llvm::function_ref<void(llvm::BasicBlock*, llvm::BasicBlock*)> choose,
                               llvm::function_ref<Elements()> load_simply);
    Elements load_comb(const Read& read, const Comb& comb);
    Elements load_lanes(const Read& read);
    Elements gather(const Read& read);
    llvm::Value* lay_out(llvm::ArrayRef<llvm::Value*> elements, unsigned slots_in_step, llvm::Value* filler);
    void pass_offsets(llvm::Value* offset);

    Lanes& lanes_;
    Builder& builder_;
    const Strides& strides_;
    const abi::KernelCode& code_;
};

} // namespace gridsan::compiler
