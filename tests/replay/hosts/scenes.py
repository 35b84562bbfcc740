"""Usage: scenes.py FUNCTION FAULT. With FAULT 1 each goes wrong in a way that depends on all of its inputs."""
import os
import shutil
import sys
import tempfile

import numpy as np
import pyopencl as cl

FAULT = int(sys.argv[2])
flags = cl.mem_flags
context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(context)
out = cl.Buffer(context, flags.READ_WRITE, 4)


def build(source, options=""):
    return cl.Program(context, source).build(f"-DFAULT={FAULT} {options}")


def upload(array, access=flags.READ_WRITE):
    return cl.Buffer(context, access | flags.COPY_HOST_PTR, hostbuf=array)


def launch(kernel, *arguments, items=1, **more):
    kernel(queue, (items,), None, *arguments, **more).wait()


def partly_written(step):
    data = cl.Buffer(context, flags.READ_WRITE, 4 * 256)
    for first in range(0, 256, step):
        cl.enqueue_copy(queue, data, np.ones(step - FAULT, np.int32), device_offset=4 * first)
    program = build("kernel void count(global int* data, global int* out) { if (data[get_global_id(0)]) *out = 1; }")
    launch(program.count, data, out, items=256)


def few_gaps():
    partly_written(128)


def many_gaps():
    partly_written(4)


def windows_on_one_buffer():
    whole = upload(np.arange(4096, dtype=np.int32), flags.READ_WRITE | flags.HOST_NO_ACCESS)
    window = whole.get_sub_region(8192, 64, flags.READ_ONLY)
    program = build("""kernel void peek(global int* whole, global int* window, local int* spare, global int* none) {
        spare[1] = whole[7] + window[1] + get_global_offset(0) + (none == 0);
        whole[0] = window[FAULT * spare[1]];
    }""")
    launch(program.peek, whole, window, cl.LocalMemory(8), None, global_offset=(5,))


def odd_values():
    program = build("""typedef union { char low; uint all; } Either;
    typedef struct { char tag; float3 place; short codes[2][2]; ulong big; } Lamp;
    kernel void mix_up(Either either, Lamp lamp, float payload, double tenth, global int* out) {
        out[FAULT * (either.all + lamp.tag + (int)lamp.place.z + lamp.codes[1][0] + (lamp.big >> 60) +
                     as_uint(payload) % 256 + (tenth == 0.1))] = 1;
    }""")
    lamp = b"\3" + b"\xee" * 15 + np.float32([1, 2, 30, 9]).tobytes() + np.int16([0, 0, 500, 0]).tobytes() + b"\xff" * 8
    launch(program.mix_up, np.uint32(0x10000), lamp, np.uint32(0x7fc00055), np.float64(0.1), out)


def padded_image():
    pixels = np.arange(4 * 32 * 4, dtype=np.uint16).astype(np.uint8)
    image = cl.Image(context, flags.READ_ONLY | flags.USE_HOST_PTR,
                     cl.ImageFormat(cl.channel_order.BGRA, cl.channel_type.UNORM_INT8), (3, 4), (128,), pixels)
    sampler = cl.Sampler(context, True, cl.addressing_mode.REPEAT, cl.filter_mode.NEAREST)
    program = build("""kernel void look(read_only image2d_t image, sampler_t sampler, global int* out) {
        out[FAULT * (int)(255.5f * read_imagef(image, sampler, (float2)(1.5f, 1.3f)).x)] = 1;
    }""")
    launch(program.look, image, sampler, out)


def vanishing_headers():
    folder = tempfile.mkdtemp()
    os.makedirs("near")
    with open("near/place.h", "w") as near, open(f"{folder}/place.h", "w") as far:
        near.write("#include <place.h>\n")
        far.write("void put(global int* out) {\n    out[FAULT * 7] = 1;\n}\n")
    program = build('#include "near/place.h"\nkernel void use(global int* out) { put(out); }', f"-I {folder}")
    if context.devices[0].platform.name == "gridsan":
        shutil.rmtree(folder)
    launch(program.use, out)
    shutil.rmtree("near")
    shutil.rmtree(folder, ignore_errors=True)


def linked():
    library = cl.Program(context, "int place(void) { return FAULT * 9; }").compile(f"-DFAULT={FAULT}")
    header = cl.Program(context, "int place(void);")
    main = cl.Program(context, '#include "place.h"\nkernel void use(global int* out) { out[place()] = 1; }')
    main.compile(headers=[("place.h", header)])
    launch(cl.link_program(context, [main, library]).use, out)


def program_scope_variable():
    program = build("""global int calls = 0;
    kernel void count(global int* out) { out[FAULT * (++calls / 3)] = 1; }""", "-cl-std=CL2.0")
    for _ in range(3):
        launch(program.count, out)


def released_buffer():
    kernel = build("kernel void use(global int* gone, global int* out) { *out = FAULT ? *gone : 0; }").use
    gone = upload(np.int32([1]))
    kernel.set_args(gone, out)
    if FAULT:
        gone.release()
    cl.enqueue_nd_range_kernel(queue, kernel, (1,), None).wait()


def garbage(items):
    data = cl.Buffer(context, flags.READ_WRITE, 4 * items)
    scratch = cl.Buffer(context, flags.READ_WRITE, 4)
    program = build("""kernel void make(global int* data, global int* scratch) {
        int sum, never_read;
        if (!FAULT) sum = 0;
        data[get_global_id(0)] = sum + 1;
        if (get_global_id(0) == 0) *scratch = never_read;
    }""")
    launch(program.make, data, scratch, items=items)
    return data


def garbage_from_another_program():
    launch(build("kernel void use(global int* data, global int* out) { if (*data) *out = 1; }").use, garbage(4), out)


def garbage_read_through_a_copy():
    copy = cl.Buffer(context, flags.READ_WRITE, 16)
    cl.enqueue_copy(queue, copy, garbage(4))
    cl.enqueue_copy(queue, np.empty(4, np.int32), copy)


def garbage_read_in_part():
    cl.enqueue_copy(queue, np.empty(3, np.int32), garbage(16), device_offset=8)


def stored_pointer():
    cells = cl.csvm_empty(context, 2, np.uint64)
    kernel = build("""kernel void link_up(global ulong* cells) { cells[0] = (ulong)(cells + 1); }
    kernel void follow(global ulong* cells) { ((global ulong*)cells[0])[FAULT] = 1; }""", "-cl-std=CL2.0")
    launch(kernel.link_up, cl.SVM(cells))
    launch(kernel.follow, cl.SVM(cells))


def misaligned_pointer():
    cells = cl.csvm_empty(context, 16, np.uint8)
    kernel = build("kernel void put(global int* at) { *at = 1; }", "-cl-std=CL2.0").put
    launch(kernel, cl.SVM(cells[4 + FAULT:]))


def behind_a_user_event():
    gate = cl.UserEvent(context)
    data = cl.Buffer(context, flags.READ_WRITE, 4)
    five = np.int32([5])
    written = cl.enqueue_copy(queue, data, five, is_blocking=False, wait_for=[gate])
    kernel = build("kernel void late(global int* data) { data[FAULT * *data] = 1; }").late
    done = kernel(queue, (1,), None, data, wait_for=[written])
    gate.set_status(cl.command_execution_status.COMPLETE)
    done.wait()


def misused_call():
    cl.enqueue_copy(queue, out, np.zeros(1 + FAULT, np.int32))


globals()[sys.argv[1]]()
