#include "opencl/fixture.h"

#include <sys/mman.h>

namespace gridsan::test {
namespace {

using Refusals = OpenCl;

TEST_F(Refusals, GiveTheReasonAndTheLine) {
    Ints host(3);
    cl_mem buffer = make_buffer({1, 2});
    EXPECT_EQ(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 4, 8, host.data(), 0, nullptr, nullptr), CL_INVALID_VALUE);
    expect_finding({at_line(__LINE__ - 1), "error[api-misuse]: clEnqueueReadBuffer is refused",
                    "8 bytes at offset 4 do not fit a buffer of 8 bytes", "EXPECT_EQ(clEnqueueReadBuffer(queue"});
}

TEST_F(Refusals, ProbesAreSilent) {
    cl_uint number = 0;
    EXPECT_EQ(clGetDeviceInfo(device, CL_DEVICE_WARP_SIZE_NV, sizeof number, &number, nullptr), CL_INVALID_VALUE);
    EXPECT_EQ(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CUSTOM, 0, nullptr, &number), CL_DEVICE_NOT_FOUND);
    EXPECT_CL(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 0, nullptr, &number));
    EXPECT_EQ(number, 1);
}

TEST_F(Refusals, AnAbsentFeatureIsAWarning) {
    EXPECT_EQ(clCreatePipe(context, 0, 4, 4, nullptr, &error), nullptr);
    EXPECT_EQ(error, CL_INVALID_OPERATION);
    expect_finding({"warning[api-misuse]: clCreatePipe"});
}

TEST_F(Refusals, WhatFollowsFromOneIsNotReportedAgain) {
    cl_kernel kernel = make_kernel("typedef struct { float a; short b; } S; kernel void k(S s) {}");
    EXPECT_EQ(clSetKernelArg(kernel, 0, 6, "abcdefgh"), CL_INVALID_ARG_SIZE);
    EXPECT_EQ(launch(kernel, 1), CL_INVALID_KERNEL_ARGS);
    expect_finding({"argument 0 (`s`) of kernel `k`: the size is given as 6, but sizeof(S) is 8", "padding"});
    EXPECT_CL(clSetKernelArg(kernel, 0, 8, "abcdefgh"));
    EXPECT_CL(launch(kernel, 1));
}

TEST_F(Refusals, ALocalSizeMustDivideTheGlobalSizeBeforeOpenClC2) {
    const std::size_t global = 10;
    const std::size_t local = 4;
    cl_mem buffer = make_buffer(Ints(global));
    const auto run = [&](const char* options) {
        cl_kernel kernel = make_kernel(increment, {buffer}, options);
        return clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &global, &local, 0, nullptr, nullptr);
    };
    EXPECT_CL(run("-cl-std=CL3.0"));
    EXPECT_THAT(read(buffer), Each(1));
    EXPECT_EQ(run(""), CL_INVALID_WORK_GROUP_SIZE);
    expect_finding({"the local size 4 of kernel `k` does not divide the global size 10", "up to 12"});
}

TEST_F(Refusals, LocalMemoryHasALimit) {
    cl_kernel kernel = make_kernel("kernel void k(local int* a, local int* b) {}");
    EXPECT_CL(clSetKernelArg(kernel, 0, 8, nullptr));
    EXPECT_CL(clSetKernelArg(kernel, 1, (64 << 10) - 8, nullptr));
    EXPECT_CL(launch(kernel, 1));
    EXPECT_CL(clSetKernelArg(kernel, 1, SIZE_MAX - 3, nullptr));
    EXPECT_EQ(launch(kernel, 1), CL_OUT_OF_RESOURCES);
    expect_finding({"of local memory, but the device has 65,536 bytes"});
}

using Handles = OpenCl;

TEST_F(Handles, AReleasedOneNamesItsRelease) {
    cl_mem buffer = make_buffer({1});
    EXPECT_CL(clRetainMemObject(buffer));
    EXPECT_CL(clReleaseMemObject(buffer));
    EXPECT_CL(clReleaseMemObject(buffer));
    EXPECT_NE(make_buffer({2}), buffer);
    EXPECT_EQ(clReleaseMemObject(buffer), CL_INVALID_MEM_OBJECT);
    expect_finding({"the memory object has already been released", at_line(__LINE__ - 1), at_line(__LINE__ - 3)});
}

TEST_F(Handles, AnEventDoesNotExcuseAReleasedQueue) {
    cl_event event = nullptr;
    EXPECT_CL(clEnqueueMarker(queue, &event));
    EXPECT_CL(clReleaseCommandQueue(queue));
    EXPECT_CL(clWaitForEvents(1, &event));
    EXPECT_EQ(printed(), "");
    EXPECT_CL(clEnqueueBarrier(queue));
    expect_finding({"clEnqueueBarrier: the command queue has already been released"});
}

TEST_F(Handles, AHostPointerIsNoBuffer) {
    const int* host = &error;
    EXPECT_EQ(clSetKernelArg(make_kernel(increment), 0, sizeof host, &host), CL_INVALID_MEM_OBJECT);
    expect_finding({"is no handle of this platform"});
}

TEST_F(Handles, AnArgumentDoesNotKeepItsBufferAlive) {
    cl_mem buffer = make_buffer({1});
    cl_kernel kernel = make_kernel("kernel void k(global int* gone) { gone[0] = 1; }", {buffer});
    EXPECT_CL(clReleaseMemObject(buffer));
    EXPECT_CL(launch(kernel, 1));
    expect_finding({"error[invalid-pointer]", "`gone`"});
}

class Mapped : public OpenCl {
protected:
    void* map(cl_map_flags flags, std::size_t size = 16) {
        return clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, 0, size, 0, nullptr, nullptr, &error);
    }

    cl_mem buffer = make_buffer(Ints(4));
};

TEST_F(Mapped, AKernelMustWaitForTheUnmap) {
    cl_kernel kernel = make_kernel(increment, {buffer});
    EXPECT_CL(clEnqueueUnmapMemObject(queue, buffer, map(CL_MAP_READ), 0, nullptr, nullptr));
    EXPECT_CL(launch(kernel, 4));
    EXPECT_EQ(printed(), "");
    map(CL_MAP_READ);
    EXPECT_CL(launch(kernel, 4));
    expect_finding({"kernel `k` writes `a` while the host has it mapped for reading", "mapped here"});
}

TEST_F(Mapped, TheHostMayWriteOnlyIfItHasAskedTo) {
    const auto write_through = [&](cl_map_flags flags) {
        auto* mapped = static_cast<int*>(map(flags));
        ++mapped[2];
        EXPECT_CL(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, nullptr, nullptr));
    };
    void* reader = map(CL_MAP_READ);
    write_through(CL_MAP_READ | CL_MAP_WRITE);
    EXPECT_CL(clEnqueueUnmapMemObject(queue, buffer, reader, 0, nullptr, nullptr));
    EXPECT_EQ(printed(), "");
    write_through(CL_MAP_READ);
    expect_finding({"the host writes to memory that it has mapped for reading only"});
}

TEST_F(Mapped, PinnedMemoryForTransfersMayBeWrittenUntilACommandWantsIt) {
    cl_mem pinned = clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, 16, nullptr, nullptr);
    void* staging = clEnqueueMapBuffer(queue, pinned, CL_TRUE, CL_MAP_READ, 0, 16, 0, nullptr, nullptr, nullptr);
    *static_cast<int*>(staging) = 7;
    EXPECT_CL(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 16, staging, 0, nullptr, nullptr));
    EXPECT_CL(clEnqueueUnmapMemObject(queue, pinned, staging, 0, nullptr, nullptr));
    EXPECT_EQ(printed(), "");
    EXPECT_CL(clEnqueueCopyBuffer(queue, pinned, buffer, 0, 0, 16, 0, nullptr, nullptr));
    expect_finding({"the host writes to memory that it has mapped for reading only"});
    EXPECT_CL(clReleaseMemObject(pinned));
}

TEST_F(Mapped, ReadersAndOtherPartsAreFree) {
    map(CL_MAP_READ, 8);
    cl_mem copy = make_buffer(Ints(4));
    EXPECT_CL(launch(make_kernel("kernel void k(global int* a, global int* b) { b[0] = a[0]; }", {buffer, copy}), 1));
    EXPECT_CL(clEnqueueFillBuffer(queue, buffer, "x", 1, 8, 8, 0, nullptr, nullptr));
    EXPECT_CL(launch(make_kernel("kernel void k(global int* a) { a[3] = a[0]; }", {buffer}), 1));
}

class PendingTransfer : public OpenCl {
protected:
    static constexpr std::size_t size = 4096;

    cl_event start_write() {
        cl_event event = nullptr;
        EXPECT_CL(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, size, page, 0, nullptr, &event));
        return event;
    }

    cl_mem buffer = make_buffer(Ints(size / 4, 1));
    char* page = static_cast<char*>(mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
};

TEST_F(PendingTransfer, MemoryIsFreeAfterAnyKindOfWait) {
    cl_event event = start_write();
    EXPECT_CL(clWaitForEvents(1, &event));
    ++page[0];
    EXPECT_EQ(status_of(start_write()), CL_COMPLETE);
    ++page[0];
    start_write();
    read(make_buffer({0}));
    ++page[0];
    event = start_write();
    cl_command_queue other = make_queue();
    EXPECT_CL(clEnqueueMarkerWithWaitList(other, 1, &event, nullptr));
    EXPECT_CL(clFinish(other));
    ++page[0];
    EXPECT_CL(clFinish(queue));
}

TEST_F(PendingTransfer, TheQueueItselfMayChangeTheMemory) {
    start_write();
    EXPECT_CL(clEnqueueReadBuffer(queue, make_buffer({7}), CL_FALSE, 0, 4, page, 0, nullptr, nullptr));
    EXPECT_CL(clFinish(queue));
    EXPECT_EQ(page[0], 7);
}

TEST_F(PendingTransfer, AFlushIsNoWait) {
    start_write();
    EXPECT_CL(clFlush(queue));
    page[size - 1] = 1;
    EXPECT_CL(clFinish(queue));
    expect_finding({"the host changes or frees the source of a non-blocking clEnqueueWriteBuffer"});
}

TEST_F(PendingTransfer, OneThatWaitsForAnEventIsPendingToo) {
    const auto read_behind_gate = [&](char change) {
        cl_event gate = clCreateUserEvent(context, &error);
        EXPECT_CL(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, size, page, 1, &gate, nullptr));
        page[0] += change;
        EXPECT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
        EXPECT_CL(clFinish(queue));
    };
    read_behind_gate(0);
    EXPECT_EQ(printed(), "");
    read_behind_gate(1);
    expect_finding({"the host changes or frees the destination"});
}

TEST_F(PendingTransfer, FreedMemoryIsReportedAndNotRead) {
    EXPECT_CL(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, size, page, 0, nullptr, nullptr));
    mprotect(page, size, PROT_NONE);
    EXPECT_CL(clFinish(queue));
    expect_finding({"the host frees the destination of a non-blocking clEnqueueReadBuffer", at_line(__LINE__ - 3)});
}

TEST_F(PendingTransfer, MemoryThatIsFreedBeforeItRunsFailsIt) {
    cl_event gate = clCreateUserEvent(context, &error);
    cl_event written = nullptr;
    EXPECT_CL(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, size, page, 1, &gate, &written));
    mprotect(page, size, PROT_NONE);
    EXPECT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_LT(status_of(written), 0);
    expect_finding({"the host memory of clEnqueueWriteBuffer has been freed"});
}

TEST_F(PendingTransfer, AKernelDoesNotRunOnFreedHostMemory) {
    cl_kernel kernel = make_kernel(increment, {clCreateBuffer(context, CL_MEM_USE_HOST_PTR, size, page, &error)});
    mprotect(page, size, PROT_NONE);
    EXPECT_CL(launch(kernel, 1));
    EXPECT_EQ(clFinish(queue), CL_INVALID_MEM_OBJECT);
    expect_finding({"CL_MEM_USE_HOST_PTR buffer whose host memory has been freed"});
}

class TwoQueues : public OpenCl {
protected:
    cl_command_queue other = make_queue();
    cl_mem buffer = make_buffer(Ints(64));
};

TEST_F(TwoQueues, KernelsOnOneBufferNeedAWait) {
    cl_kernel kernel = make_kernel(increment, {buffer});
    EXPECT_CL(launch(kernel, 64));
    EXPECT_CL(clFinish(queue));
    EXPECT_CL(launch(kernel, 64, other));
    EXPECT_EQ(printed(), "");
    EXPECT_CL(clFlush(other));
    EXPECT_CL(launch(kernel, 64));
    expect_finding({"kernel `k` writes `a`, which kernel `k` writes on another queue, with no event between them"});
}

TEST_F(TwoQueues, MayBothRead) {
    const char* source =
        "kernel void k(global int* in, global int* out) { out[get_global_id(0)] = in[get_global_id(0)]; }";
    EXPECT_CL(launch(make_kernel(source, {buffer, make_buffer(Ints(64))}), 64));
    EXPECT_CL(launch(make_kernel(source, {buffer, make_buffer(Ints(64))}), 64, other));
}

TEST_F(TwoQueues, MayWriteDisjointSubBuffers) {
    EXPECT_CL(launch(make_kernel(increment, {make_sub_buffer(buffer, 0, 32)}), 32));
    EXPECT_CL(launch(make_kernel(increment, {make_sub_buffer(buffer, 32, 32)}), 32, other));
    EXPECT_EQ(printed(), "");
    EXPECT_CL(clEnqueueFillBuffer(queue, buffer, "x", 1, 120, 16, 0, nullptr, nullptr));
    expect_finding({"clEnqueueFillBuffer writes a buffer, which kernel `k` writes on another queue"});
}

TEST_F(TwoQueues, SmallLaunchesAreJudgedByTheBytesThatTheyTouch) {
    cl_kernel evens = make_kernel("kernel void k(global int* a) { a[2 * get_global_id(0)] = 1; }", {buffer});
    cl_kernel odds = make_kernel("kernel void k(global int* a) { a[2 * get_global_id(0) + 1] += 2; }", {buffer});
    EXPECT_CL(launch(evens, 32));
    EXPECT_CL(launch(odds, 32, other));
    EXPECT_CL(clEnqueueFillBuffer(other, buffer, "x", 1, 12, 4, 0, nullptr, nullptr));
    EXPECT_EQ(printed(), "");
    cl_kernel stray = make_kernel("kernel void k(global int* a) { a[1] = a[62]; }", {buffer});
    EXPECT_CL(clEnqueueTask(other, stray, 0, nullptr, nullptr));
    expect_finding({"kernel `k` reads `a`, which kernel `k` writes on another queue"});
}

TEST_F(TwoQueues, LargeLaunchesAreJudgedByTheirGrids) {
    const std::size_t half = 1 << 18;
    cl_kernel kernel = make_kernel(increment, {make_buffer(Ints(2 * half))});
    EXPECT_CL(launch(kernel, half));
    EXPECT_CL(clEnqueueNDRangeKernel(other, kernel, 1, &half, &half, nullptr, 0, nullptr, nullptr));
    EXPECT_THAT(printed(), AllOf(HasSubstr("not checked"), testing::Not(HasSubstr("api-misuse"))));
    EXPECT_CL(launch(kernel, 2 * half));
    expect_finding({"error[api-misuse]"});
}

} // namespace
} // namespace gridsan::test
