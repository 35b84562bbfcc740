#include "launch/file/memory_spec.h"

#include "abi/device_limits.h"
#include "findings/wording.h"
#include "launch/data/npy.h"
#include "launch/data/scalars.h"
#include "launch/file/pixel_formats.h"
#include "launch/file/values.h"
#include "support/error.h"
#include "support/user_files.h"

#include <fmt/core.h>

#include <limits>

namespace gridsan::launch {
namespace {

constexpr std::uint32_t default_seed = 1;

std::vector<std::string> with_content_keys(std::vector<std::string> keys) {
    keys.insert(keys.end(), {"fill", "values", "range", "random", "file", "seed", "access", "unwritten", "read_back"});
    return keys;
}

abi::Scalar read_scalar_type(const Node& node) {
    std::vector<std::string> names;
    for (const ScalarInfo& info : scalar_table)
        names.emplace_back(info.name);
    if (node.text().find_first_of("0123456789") != std::string::npos)
        node.refuse_as_not("a scalar type such as \"float\"; for vectors, `count` is the number of lanes in all");
    return scalar_table[node.choice(names)].scalar;
}

/// Takes the size of the data as the buffer's, or checks that they agree.
void adopt_count(const Node& node, std::uint64_t count, MemorySpec& spec) {
    if (count == 0)
        node.place.refuse(fmt::format("`{}` holds no data", node.key));
    if (spec.count != 0 && spec.count != count)
        node.place.refuse(fmt::format("`{}` holds {}, but `{}` has {}", node.key,
                                      findings::counted(count, scalar_info(spec.scalar).name), spec.name,
                                      findings::thousands(spec.count)));
    spec.count = count;
}

contents::Pattern read_pattern(const Node& node, MemorySpec& spec) {
    const bool is_list = node.key == "values" || node.is<Node::List>();
    const auto items = is_list ? std::span(node.list()) : std::span(&node, 1);
    if (node.key == "values")
        adopt_count(node, items.size(), spec);
    else if (items.empty() || spec.count % items.size() != 0)
        node.refuse_as_not(fmt::format("a number, or a list whose length divides {}", findings::thousands(spec.count)));
    contents::Pattern pattern;
    for (const Node& item : items)
        append_scalar(item, spec.scalar, pattern.bytes);
    return pattern;
}

double read_finite(const Node& node, abi::Scalar scalar) {
    const double number = read_real(node, scalar);
    if (!std::isfinite(number))
        node.refuse_as_not("a finite number");
    return number;
}

Contents read_range(const Node& node, const MemorySpec& spec) {
    const Node& start = node.list(2, 2)[0];
    const Node& step = node.list()[1];
    const bool is_integer = scalar_info(spec.scalar).is_integer;
    if (is_integer && !start.is<double>() && !step.is<double>())
        return contents::Range<WideInteger>{read_integer(start, spec.scalar), read_integer(step)};
    const abi::Scalar limit = is_integer ? abi::Scalar::Float : spec.scalar;
    const contents::Range<double> range{read_finite(start, limit), read_finite(step, limit)};
    const double last = range.start + range.step * static_cast<double>(spec.count - 1);
    if (is_integer && std::max(std::abs(range.start), std::abs(last)) >= 0x1p63)
        node.place.refuse("`range` runs past the integers of 64 bits");
    return range;
}

Contents read_random(const Node& node, const Node* seed_node, abi::Scalar scalar) {
    const Node& low = node.list(2, 2)[0];
    const Node& high = node.list()[1];
    const std::uint32_t seed =
        seed_node ? seed_node->integer(0, std::numeric_limits<std::uint32_t>::max()) : default_seed;
    const auto checked = [&](auto random) -> Contents {
        if (random.low >= random.high)
            node.place.refuse("`random` is [low, high) and never gives `high`, so `low` must be less");
        return random;
    };
    if (scalar_info(scalar).is_integer)
        return checked(contents::Random<WideInteger>{read_integer(low, scalar), read_integer(high, scalar, 1), seed});
    const contents::Random<double> random{read_finite(low, scalar), read_finite(high, scalar), seed};
    if (std::isinf(random.high - random.low))
        node.place.refuse("the bounds of `random` are too far apart");
    return checked(random);
}

contents::File read_data_file(const Node& node, const std::filesystem::path& folder, MemorySpec& spec) {
    contents::File file{folder / node.text()};
    std::uint64_t size = 0;
    try {
        size = user_file_size(file.path);
        if (file.path.extension() == ".npy")
            file.offset = check_npy_header(file.path, spec.scalar);
    } catch (const Error& error) {
        node.place.refuse(error.what());
    }
    const ScalarInfo& info = scalar_info(spec.scalar);
    if ((size - file.offset) % info.bytes != 0)
        node.place.refuse(fmt::format("{} has {}, which is not a whole number of {}s", file.path.string(),
                                      findings::byte_size(size), info.name));
    adopt_count(node, (size - file.offset) / info.bytes, spec);
    return file;
}

std::vector<runtime::ByteRun> read_runs(const Node& node, std::uint64_t bytes) {
    std::vector<runtime::ByteRun> runs;
    for (const Node& run : node.list()) {
        const std::uint64_t begin = run.list(2, 2)[0].integer(0, bytes);
        runs.push_back({begin, run.list()[1].integer(begin, bytes)});
    }
    // Overlapping ones must not cost more than the buffer does.
    runtime::Footprint merged{std::move(runs)};
    merged.tidy();
    return merged.read;
}

void read_unwritten(const Node& node, const std::filesystem::path& folder, MemorySpec& spec) {
    if (std::holds_alternative<contents::Unwritten>(spec.contents))
        node.place.refuse(fmt::format("`unwritten` goes with contents; without them all of `{}` is", spec.name));
    MemorySpec masks{.name = spec.name, .scalar = abi::Scalar::UChar, .count = spec.bytes()};
    if (node.is<std::string>())
        spec.unwritten = read_data_file(node, folder, masks);
    else
        spec.unwritten = read_runs(node, spec.bytes());
}

/// Completes `spec`, whose count is 0 if the data is to give it.
void read_contents(const Node& table, const std::filesystem::path& folder, MemorySpec& spec) {
    const Node* data = table.find_one_of({"fill", "values", "range", "random", "file"});
    const std::string kind = data ? data->key : "";
    const Node* seed = table.find("seed");
    if (seed && kind != "random")
        seed->place.refuse("`seed` only goes with `random`");
    if (spec.count == 0 && kind != "values" && kind != "file")
        table.place.refuse(fmt::format("`{}` has no `count`", table.key));

    if (kind == "fill" || kind == "values")
        spec.contents = read_pattern(*data, spec);
    else if (kind == "range")
        spec.contents = read_range(*data, spec);
    else if (kind == "random")
        spec.contents = read_random(*data, seed, spec.scalar);
    else if (kind == "file")
        spec.contents = read_data_file(*data, folder, spec);

    if (const Node* access = table.find("access"))
        spec.access = read_access(*access);
    if (spec.bytes() > abi::max_allocation_bytes)
        table.place.refuse(fmt::format("`{}` takes {}, and the limit is {}", spec.name,
                                       findings::byte_size(spec.bytes()),
                                       findings::byte_size(abi::max_allocation_bytes)));
    if (const Node* unwritten = table.find("unwritten"))
        read_unwritten(*unwritten, folder, spec);
    if (const Node* read_back = table.find("read_back"))
        spec.read_back = read_runs(*read_back, spec.bytes());
}

} // namespace

std::uint64_t MemorySpec::bytes() const {
    return count * scalar_info(scalar).bytes;
}

MemorySpec read_buffer(const Node& table, const std::filesystem::path& folder) {
    table.allow_only(with_content_keys({"type", "count"}));
    MemorySpec spec{.name = table.key, .place = table.place, .scalar = read_scalar_type(table.require("type"))};
    if (const Node* count = table.find("count"))
        spec.count = count->integer(1, abi::max_allocation_bytes);
    read_contents(table, folder, spec);
    return spec;
}

MemorySpec read_image(const Node& table, const std::filesystem::path& folder) {
    using enum abi::ImageShape;
    table.allow_only(with_content_keys({"format", "size", "layers"}));
    ImageSpec image{.format = read_pixel_format(table.require("format"))};
    const auto& size = table.require("size").list(1, 3);
    const std::array<std::uint64_t, 3> longest_sides{abi::max_image_buffer_pixels, abi::max_image_2d_side,
                                                     abi::max_image_3d_side};
    for (std::size_t axis = 0; axis < size.size(); ++axis)
        image.extent[axis] = size[axis].integer(1, longest_sides[size.size() - 1]);
    image.shape = std::array{Image1d, Image2d, Image3d}[size.size() - 1];
    if (const Node* layers = table.find("layers")) {
        if (image.shape == Image3d)
            layers->place.refuse("`layers` only goes with a `size` of one or two dimensions");
        image.extent[2] = layers->integer(1, abi::max_image_layers);
        image.shape = image.shape == Image1d ? Image1dArray : Image2dArray;
    }
    MemorySpec spec{.name = table.key,
                    .place = table.place,
                    .scalar = image.format.scalar,
                    .count = image.extent[0] * image.extent[1] * image.extent[2] * image.format.channels,
                    .image = image};
    read_contents(table, folder, spec);
    return spec;
}

} // namespace gridsan::launch
