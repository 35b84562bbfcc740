#include "runtime/memory/atomics.h"
#include "runtime/vector/vector_access.h"
#include "support/cpu_dispatch.h"

namespace gridsan::runtime {
namespace {

using abi::Contest;
using abi::VectorCall;

/// What abi::VectorCall asks for: bounds, definedness and the bytes themselves, around the race filter.
template <VectorCall call, Watch watch>
class Transfer {
public:
    static constexpr bool stores = call == VectorCall::WriteRow || call == VectorCall::WriteComb ||
                                   call == VectorCall::WriteSame || call == VectorCall::WriteLanes;

    [[gnu::always_inline]] Transfer(VectorWorker& worker, VectorTarget& target, const LaneShape& shape, Contest contest)
        : access_(worker, target, shape, kind_of(target, contest), stores), size_(shape.size), contest_(contest),
          data_(target.data), shadow_(watch == Watch::LocalCells ? nullptr : target.shadow),
          offsets_(worker.offsets.data()), values_(worker.values.data()),
          limit_(kind_of(target, contest) == filter::read ? target.readable
                 : stores && contest != Contest::Leads    ? target.writable
                                                          : std::min(target.readable, target.writable)) {}

    [[gnu::always_inline]] bool perform(std::uint64_t offset) {
        switch (call) {
        case VectorCall::ReadRow:
        case VectorCall::ReadComb:
        case VectorCall::WriteRow:
        case VectorCall::WriteComb: return check_row(offset);
        case VectorCall::ReadSame:
        case VectorCall::WriteSame: {
            // Two lanes stand for all: that is enough to mark the bytes as shared.
            const unsigned first = std::countr_zero(access_.mask);
            const unsigned last = std::bit_width(access_.mask) - 1;
            return (stores ? move(first, offset, contest_) : check(first, offset, contest_)) &&
                   (first == last || check(last, offset, contest_));
        }
        case VectorCall::Atomic:
            return size_ == sizeof(std::uint32_t) ? atomic<std::uint32_t>(static_cast<int>(offset))
                                                  : atomic<std::uint64_t>(static_cast<int>(offset));
        default: return lanes();
        }
    }

private:
    [[gnu::always_inline]] static filter::Kind kind_of(const VectorTarget& target, Contest contest) {
        if (call == VectorCall::Atomic)
            return watch == Watch::None ? filter::read : filter::atomic;
        if (contest == Contest::Leads)
            return filter::read | filter::write;
        return !stores ? filter::read : watch == Watch::LocalCells ? filter::write : target.write_kind;
    }

    [[nodiscard, gnu::always_inline]] bool fits(std::uint64_t offset, std::uint64_t bytes) const {
        return offset < limit_ && bytes <= limit_ - offset;
    }

    [[gnu::always_inline]] static void copy(void* to, const void* from, std::uint32_t bytes) {
        switch (bytes) {
        case 1: std::memcpy(to, from, 1); break;
        case 2: std::memcpy(to, from, 2); break;
        case 4: std::memcpy(to, from, 4); break;
        case 8: std::memcpy(to, from, 8); break;
        case 16: std::memcpy(to, from, 16); break;
        case 64: std::memcpy(to, from, 64); break;
        case 128: std::memcpy(to, from, 128); break;
        default: std::memcpy(to, from, bytes);
        }
    }

    /// Whether bytes that are read are defined; bytes that are stored become so.
    [[gnu::always_inline]] bool update_shadow(std::uint64_t offset, std::uint32_t bytes) {
        if (shadow_ == nullptr)
            return true;
        auto* marks = shadow_->marks.data<std::uint8_t>() + access_.target.begin + offset;
        const std::uint8_t defined = shadow_->blank;
        if (stores) {
            std::memset(marks, defined, bytes);
            raise(shadow_->has_marks);
            return true;
        }
        std::uint8_t differences = 0;
        for (std::uint32_t byte = 0; byte < bytes; ++byte)
            differences |= marks[byte] ^ defined;
        return differences == 0 || access_.meet_undefined();
    }

    [[gnu::always_inline]] bool check(unsigned lane, std::uint64_t offset, Contest contest) {
        if (offset >= (limit_ >= size_ ? limit_ - size_ + 1 : 0))
            return false;
        if (watch == Watch::LocalCells && contest == Contest::Absent)
            return access_.is_written_locally(offset);
        return contest == Contest::Follows || (access_.mark_lane<watch>(lane, offset) && update_shadow(offset, size_));
    }

    [[gnu::always_inline]] bool move(unsigned lane, std::uint64_t offset, Contest contest) {
        if (!check(lane, offset, contest))
            return false;
        std::byte* value = values_ + lane * size_;
        if (!stores)
            copy(value, data_ + offset, size_);
        // Storing a flag that is set already would take its cache line from every other core.
        else if ((watch != Watch::GlobalCells && watch != Watch::Pages) || size_ > sizeof(std::uint32_t) ||
                 std::memcmp(data_ + offset, value, size_) != 0)
            copy(data_ + offset, value, size_);
        return true;
    }

    [[gnu::always_inline]] bool check_row(std::uint64_t offset) {
        if (!fits(offset, access_.row_bytes()) || !access_.steps_by_granules()) [[unlikely]]
            return access_.each_lane([&](unsigned lane) __attribute__((always_inline)) {
                return check(lane, offset + lane * access_.step, contest_);
            });
        if (contest_ != Contest::Follows && !access_.mark_row<watch>(offset))
            return false;
        if (shadow_ == nullptr || !access_.has_gaps())
            return update_shadow(offset, access_.row_bytes());
        return access_.each_lane([&](unsigned lane) __attribute__((always_inline)) {
            return update_shadow(offset + lane * access_.step, size_);
        });
    }

    [[gnu::always_inline]] bool move_row(std::uint64_t offset) {
        if (!check_row(offset))
            return false;
        if (!stores)
            copy(values_, data_ + offset, access_.row_bytes());
        else if (!access_.has_gaps())
            copy(data_ + offset, values_, access_.row_bytes());
        else
            return access_.each_lane([&](unsigned lane) __attribute__((always_inline)) {
                copy(data_ + offset + lane * size_, values_ + lane * size_, size_);
                return true;
            });
        return true;
    }

    [[gnu::always_inline]] bool lanes() {
        // Rows that the compiler did not foresee, or that are not quiet, come here too.
        const std::uint64_t start = offsets_[0];
        if (access_.each_lane([&](unsigned lane) { return offsets_[lane] == start + lane * size_; }) &&
            fits(start, access_.row_bytes()))
            return move_row(start);
        const auto move_all = [&](Contest contest) __attribute__((always_inline)) {
            return access_.each_lane(
                [&](unsigned lane) __attribute__((always_inline)) { return move(lane, offsets_[lane], contest); });
        };
        // One loop for each, so that none has to test it.
        if (contest_ == Contest::Follows)
            return move_all(Contest::Follows);
        return watch == Watch::LocalCells && contest_ == Contest::Absent ? move_all(Contest::Absent)
                                                                         : move_all(Contest::Open);
    }

    template <class Word>
    [[gnu::always_inline]] bool atomic(int operation) {
        auto* operands = reinterpret_cast<std::uint64_t*>(values_);
        const bool is_shared =
            watch == Watch::None || (watch != Watch::LocalCells && watch != Watch::Sums && access_.is_parallel());
        const auto apply = [&](int fixed_operation, Contest contest) __attribute__((always_inline)) {
            return access_.each_lane([&](unsigned lane) __attribute__((always_inline)) {
                const std::uint64_t offset = offsets_[lane];
                if (!check(lane, offset, contest))
                    return false;
                std::byte* word = watch == Watch::Sums ? access_.sum_at(offset) : data_ + offset;
                operands[lane] =
                    apply_atomic<Word>(word, is_shared, fixed_operation, operands[lane], access_.worker.expected[lane]);
                return true;
            });
        };
        if (reinterpret_cast<std::uintptr_t>(data_) % sizeof(Word) != 0)
            return false;
        if (watch == Watch::LocalCells && contest_ == Contest::Absent && access_.is_quiet())
            return operation == GRIDSAN_ATOMIC_ADD ? apply(GRIDSAN_ATOMIC_ADD, Contest::Follows)
                                                   : apply(operation, Contest::Follows);
        return operation == GRIDSAN_ATOMIC_ADD ? apply(GRIDSAN_ATOMIC_ADD, Contest::Open)
                                               : apply(operation, Contest::Open);
    }

    VectorAccess access_;
    const std::uint32_t size_;
    const Contest contest_;
    std::byte* const data_;
    Memory::Shadow* const shadow_;
    const std::uint64_t* const offsets_;
    std::byte* const values_;
    const std::uint64_t limit_;
};

/// Unless `fixed_size` is 0, it is the size of both the access and the object's granule.
template <VectorCall call, Watch watch, std::uint32_t fixed_size>
[[gnu::always_inline]] inline bool transfer(abi::VectorContext* context, std::uint32_t object, std::uint64_t offset,
                                            std::uint32_t size, std::uint32_t mask, Contest contest) {
    auto& worker = *static_cast<VectorWorker*>(context);
    VectorTarget& target = VectorAccess::target_of(worker, object);
    const auto perform = [&](std::uint32_t lanes) __attribute__((always_inline)) {
        const std::uint32_t bytes = fixed_size != 0 ? fixed_size : size;
        const bool is_comb = call == VectorCall::ReadComb || call == VectorCall::WriteComb;
        const LaneShape shape{bytes, is_comb ? worker.comb_step : bytes, lanes, is_comb ? worker.comb_flip : 0,
                              fixed_size != 0 ? std::countr_zero(fixed_size) : target.granule_shift};
        return Transfer<call, watch>(worker, target, shape, contest).perform(offset);
    };
    // Most batches are whole, which a constant mask makes much of.
    if constexpr (fixed_size == 1 || fixed_size == 4) {
        if (mask == 0xffffffff)
            return perform(0xffffffff);
        if (mask == 0xffff)
            return perform(0xffff);
    }
    return perform(mask);
}

/// Accesses of exactly one granule get functions of their own.
template <Watch watch, std::uint32_t granule, VectorCall... calls>
abi::VectorAccessors list_accessors() {
    using Table = abi::VectorAccessors;
    Table table{};
    (std::fill_n(&table.functions[Table::index(calls, 1)], Table::sizes, for_this_cpu<transfer<calls, watch, 0>>()),
     ...);
    ((table.functions[Table::index(calls, granule)] = for_this_cpu<transfer<calls, watch, granule>>()), ...);
    return table;
}

template <Watch watch, std::uint32_t granule>
abi::VectorAccessors accessors_of() {
    using enum VectorCall;
    if constexpr (watch == Watch::Sums)
        return list_accessors<watch, granule, Atomic>();
    else
        return list_accessors<watch, granule, ReadRow, ReadComb, ReadSame, ReadLanes, WriteRow, WriteComb, WriteSame,
                              WriteLanes, Atomic>();
}

/// Indexed by the granule's shift.
template <Watch watch>
std::array<abi::VectorAccessors, 5> accessors_watching() {
    return {accessors_of<watch, 1>(), accessors_of<watch, 2>(), accessors_of<watch, 4>(), accessors_of<watch, 8>(),
            accessors_of<watch, 16>()};
}

} // namespace

const abi::VectorAccessors& accessors_for(const VectorTarget& target) {
    using enum Watch;
    static const std::array tables{accessors_watching<None>(),        accessors_watching<Pages>(),
                                   accessors_watching<Sums>(),        accessors_watching<Claims>(),
                                   accessors_watching<GlobalCells>(), accessors_watching<LocalCells>()};
    return tables[static_cast<std::size_t>(target.watch)][target.granule_shift];
}

} // namespace gridsan::runtime
