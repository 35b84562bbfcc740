#include "launch/fixture.h"

namespace gridsan::launch {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(LaunchFileTest, ReadsAFileAsWindowsSavesIt) {
    const LaunchFile file = read("\xef\xbb\xbfsource = \"k.cl\"\r\noptions = \"-DN=4\"\r\n"
                                 "[buffers.\"zé\"]\r\ntype = \"half\"\r\ncount = 6\r\naccess = \"read-only\"\r\n"
                                 "[buffers.a]\r\ntype = \"int\"\r\nvalues = [1, 2]\r\n"
                                 "[[launch]]\r\nkernel = \"k\"\r\nglobal = [8, 4]\r\noffset = [0, 2]\r\n"
                                 "[[expect]]\r\nanything = 1\r\n");
    EXPECT_EQ(file.launches.at(0).program.sources.at(0).options, "-DN=4");
    ASSERT_EQ(file.memories.size(), 2U);
    EXPECT_EQ(file.memories[0].name, "zé");
    EXPECT_EQ(file.memories[0].place.line, 3U);
    EXPECT_EQ(file.memories[0].bytes(), 12U);
    EXPECT_EQ(file.memories[0].access, abi::Access::ReadOnly);
    EXPECT_EQ(file.memories[1].count, 2U);
    EXPECT_THAT(file.launches.at(0).global, ElementsAre(8, 4));
    EXPECT_THAT(file.launches.at(0).offset, ElementsAre(0, 2));
}

TEST_F(LaunchFileTest, ReadsAMetalDispatch) {
    const LaunchFile file = read("source = 'k.metal'\n"
                                 "textures.t = { format = 'rg16Float', size = [4, 3], layers = 2 }\n"
                                 "[[launch]]\nkernel = 'k'\ngroups = [3, 2]\nlocal = [16, 8]\n"
                                 "constants = { fast = true, 2 = [1, 0.5] }");
    EXPECT_THAT(file.launches.at(0).global, ElementsAre(48, 16));
    EXPECT_THAT(file.launches.at(0).constants,
                ElementsAre(testing::Pair("2", "1, 0.5"), testing::Pair("fast", "true")));
    EXPECT_EQ(file.memories.at(0).image->shape, abi::ImageShape::Image2dArray);
    EXPECT_EQ(file.memories.at(0).bytes(), 4U * 3 * 2 * 4);
}

TEST_F(LaunchFileTest, RefusesABadBufferWithItsLineAndReason) {
    const std::pair<std::string, std::string> cases[] = {
        {"type = 'int', cuont = 4", "unknown key `cuont` in `b`; did you mean `count`?"},
        {"count = 4", "`b` has no `type`"},
        {"type = 'int', fill = 1", "`b` has no `count`"},
        {"type = 'flaot', count = 4", "unknown type `flaot`; did you mean `float`?"},
        {"type = 'float4', count = 4", "`type` must be a scalar type"},
        {"type = 'int', count = 0", "`count` must be a whole number from 1 to 274,877,906,944, not 0"},
        {"type = 'int', count = '4'", "`count` must be a whole number"},
        {"type = 'long', count = 200_000_000_000", "`b` takes 1,600,000,000,000 bytes"},
        {"type = 'int', count = 4, fill = 0, range = [0, 1]", "give `fill` or `range`, not both"},
        {"type = 'int', count = 4, fill = [1, 2, 3]", "`fill` must be a number, or a list whose length divides 4"},
        {"type = 'int', count = 4, fill = 0.5", "`fill` must be a whole number"},
        {"type = 'uchar', count = 4, fill = 256", "`fill` must be a whole number from 0 to 255 (uchar), not 256"},
        {"type = 'half', count = 4, fill = 70000", "`fill` must be a number that a half can hold"},
        {"type = 'int', count = 4, values = [1, 2]", "`values` holds 2 ints, but `b` has 4"},
        {"type = 'int', values = []", "`values` holds no data"},
        {"type = 'int', count = 4, range = [1]", "`range` must be a list of 2 items, not a list of 1 item"},
        {"type = 'int', count = 4, range = [0, 1e30]", "`range` runs past the integers"},
        {"type = 'int', count = 4, random = [3, 3]", "`random` is [low, high)"},
        {"type = 'float', count = 4, random = [0, inf]", "`random` must be a finite number"},
        {"type = 'int', count = 4, seed = 2", "`seed` only goes with `random`"},
        {"type = 'int', count = 4, access = 'readonly'", "unknown access `readonly`; did you mean `read-only`?"},
        {"type = 'int', file = 'absent.npy'", "cannot read"},
        {"type = 'int', count = 2027-01-01", "`count` is a date or a time"},
        {"type = ", "not valid TOML"},
    };
    for (const auto& entry : cases)
        EXPECT_THAT(refusal([&] { return read(around("buffers.b = { " + entry.first + " }")); }),
                    HasSubstr("l.toml:2: " + entry.second));
}

TEST_F(LaunchFileTest, RefusesABadFileWithItsLineAndReason) {
    const std::string opencl = "source = 'k.cl'\n[[launch]]\nkernel = 'k'\n";
    const std::string metal = "source = 'k.metal'\n[[launch]]\nkernel = 'k'\n";
    const std::pair<std::string, std::string> cases[] = {
        {"", "1: the file has no `source`"},
        {"source = 'k.cu'", "1: `source` must be a .cl or .metal file"},
        {"source = 'k.cl'\n[launch]", "2: `launch` must be one or more [[launch]] tables"},
        {around("[buffer.x]"), "2: unknown key `buffer`; did you mean `buffers`?"},
        {around("[buffers.'../x']"), "2: `../x` cannot be a name"},
        {around("buffers.x = { type = 'int', count = 1 }\n[images.x]"), "3: the name `x` is taken"},
        {around("images.x = { format = 'RGBA8Unorm', size = [1] }"),
         "2: unknown format `RGBA8Unorm`; did you mean `rgba8Unorm`?"},
        {around("images.x = { format = 'r8Uint', size = [1, 1, 1], layers = 2 }"), "2: `layers` only goes with"},
        {opencl, "2: `launch` has no `global`"},
        {opencl + "global = [0]", "4: `global` must be a whole number from 1"},
        {opencl + "global = [1, 1, 1, 1]", "4: `global` must be a list of 1 to 3 items"},
        {opencl + "global = [4294967296, 4294967296]", "4: the grid has 1.84e+19 work-items"},
        {opencl + "global = [8, 8]\nlocal = [4]", "5: `local` has 1 dimension, but the grid has 2"},
        {opencl + "global = [8]\ngroups = [1]", "5: give `global` or `groups`, not both"},
        {opencl + "global = [8]\nargs = [1]", "5: `args` must be a table"},
        {opencl + "global = [8]\nconstants = { a = 1 }", "5: only Metal has function `constants`"},
        {metal + "global = [8]", "2: `launch` has no `local`"},
        {metal + "global = [8]\nlocal = [8]\noffset = [1]", "6: a Metal dispatch has no `offset`"},
    };
    for (const auto& entry : cases)
        EXPECT_THAT(refusal([&] { return read(entry.first); }), HasSubstr("l.toml:" + entry.second));
}

TEST_F(LaunchFileTest, RefusesEndlessNesting) {
    std::string key;
    for (int i = 0; i < 100'000; ++i)
        key += "',#'.";
    EXPECT_THAT(refusal([&] { return read(key + "a = 1"); }), HasSubstr("a key has more than 64 parts"));
    EXPECT_THAT(refusal([&] { return read("x = { s = '''\n''', " + key + "a = 1 }"); }),
                HasSubstr(":2: a key has more"));
    EXPECT_THAT(refusal([&] { return read("a = " + std::string(100'000, '[')); }), HasSubstr("maximum nested"));
    EXPECT_EQ(read(around("# " + std::string(1000, '.'))).launches.size(), 1U);
}

} // namespace
} // namespace gridsan::launch
