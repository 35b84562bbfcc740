#pragma once

#include "abi/execution.h"
#include "abi/formulas.h"
#include "runtime/code/compiler_client.h"
#include "runtime/memory/memory.h"
#include "runtime/program.h"

#include <map>
#include <mutex>
#include <set>

namespace gridsan::runtime {

/// A kernel compiled for one tier.
struct Variant {
    abi::KernelRequest request;
    std::unique_ptr<LoadedCode> loaded;
    abi::KernelCode code;
    void* entry = nullptr; ///< Null if the vector tier cannot run the kernel.
};

/// A kernel's compiled variants, and what its launches have taught the scheduler.
class Kernel {
public:
    Kernel(const Program& program, std::uint32_t index, abi::KernelRequest exact = {});

    [[nodiscard]] const abi::Kernel& info() const { return program_.info().kernels[index_]; }
    [[nodiscard]] const abi::KernelCode& code() const { return exact_.code; }
    [[nodiscard]] abi::Language language() const { return program_.info().language; }
    /// Never the same for two kernels of a process.
    [[nodiscard]] std::uint64_t serial() const { return serial_; }
    [[nodiscard]] SourceLocation locate(abi::Span span) const { return program_.relocate(code().locate(span)); }
    /// More than any variant needs, even if every value has a slot of its own.
    [[nodiscard]] std::size_t stack_bytes() const { return (256 << 10) + 512 * code().instructions; }
    /// As abi::padding_bytes; empty if the type has none.
    [[nodiscard]] const std::vector<bool>& padding(std::uint32_t type) const { return padding_[type]; }

    /// The fastest exact variant that has been compiled.
    [[nodiscard]] const Variant& exact() const { return has_optimised_exact() ? optimised_ : exact_; }
    void optimise_exact();
    [[nodiscard]] bool has_optimised_exact() const { return optimised_.entry != nullptr; }
    [[nodiscard]] bool has_vector(const abi::KernelRequest& shape) const { return vector_.contains(shape); }
    const Variant& vector(const abi::KernelRequest& shape);
    const abi::Formulas& formulas();
    const Variant& counting();

    /// An earlier launch whose time on a GPU was estimated.
    struct Precedent {
        double core_seconds;
        double steps; ///< Of its longest work-item.
        double gpu_seconds;
    };
    std::optional<Precedent> precedent;

    /// Done so far at each local size, in the units of ExactWorker::work.
    std::map<std::array<std::uint32_t, 3>, std::uint64_t> exact_work;
    std::set<std::uint32_t> regions_with_cells; ///< It touches some of their bytes twice; see Watch.
    std::vector<std::uint32_t> loose_objects;   ///< See abi::KernelRequest.
    bool waits_within_groups = false;           ///< So it cannot run in the vector tier.
    bool needs_one_history = false;             ///< Its groups write the same values to the same places.
    std::uint64_t patience = 1ULL << 24; ///< Iterations of a group in the vector tier before it is probed for a hang.

private:
    [[nodiscard]] Variant load(abi::KernelRequest request) const;

    const Program& program_;
    std::uint32_t index_;
    std::uint64_t serial_;
    Variant exact_;
    Variant optimised_;
    Variant counting_;
    std::map<abi::KernelRequest, Variant> vector_;
    std::optional<abi::Formulas> formulas_;
    std::vector<std::vector<bool>> padding_;
};

struct Program::State {
    std::mutex mutex;
    std::map<std::size_t, Kernel> kernels;
    std::map<std::string, std::shared_ptr<Memory>> statics; ///< By symbol.
};

/// Compiles the exact tier on first use.
Kernel& kernel_of(const Program& program, std::size_t index);

} // namespace gridsan::runtime
