#pragma once

#include "support/host_trace.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace gridsan::runtime {

/// One allocation of device memory, and the record of which of its bytes were ever written.
///
/// The host moves bytes through data() and then says what it did. Calls on one allocation, and launches that use it,
/// must not overlap in time.
class Memory {
public:
    struct Description {
        std::string name; ///< The user's name for it, if it has one outside a kernel.
        HostTrace created;
        bool is_shared_virtual = false; ///< Kernels see it at its host address, and find it by that address.
    };

    /// Zeroed, aligned as Pages are, never written. Costs nothing until touched. Throws std::bad_alloc.
    static std::shared_ptr<Memory> allocate(std::size_t size, Description description);
    /// Uses the host's own bytes, which count as written.
    static std::shared_ptr<Memory> borrow(void* data, std::size_t size, Description description);
    /// A copy, with its shadow, that kernels see at the same address. No pointer finds it unless a launch binds it.
    [[nodiscard]] std::shared_ptr<Memory> stand_in() const;
    ~Memory();

    [[nodiscard]] std::byte* data() const { return data_; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] const Description& description() const { return description_; }

    void host_wrote(std::size_t offset, std::size_t size);
    /// Takes one mask for each byte, as `unwritten_bits` gives them.
    void host_wrote_all_but(std::span<const std::uint8_t> unwritten_bits);
    /// For each byte, the bits that hold no value. What stems from a reported fault counts as a value.
    [[nodiscard]] std::vector<std::uint8_t> unwritten_bits() const;
    /// Reports uninitialised values that a kernel stored in this range.
    void host_read(std::size_t offset, std::size_t size, const HostTrace& where);
    /// Copies bytes together with whether, and by whom, they were written.
    void copy_from(std::size_t offset, const Memory& source, std::size_t source_offset, std::size_t size);

    struct Shadow;
    [[nodiscard]] Shadow& shadow() const { return *shadow_; }

private:
    Memory(void* data, std::size_t size, Description description);

    std::byte* data_;
    std::size_t size_;
    bool owns_address_ = true;
    Description description_;
    std::unique_ptr<Shadow> shadow_;
};

} // namespace gridsan::runtime
