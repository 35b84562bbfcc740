kernel void pair_sums(global const int* starts, global const int* values, global int* sums, int items_a_segment, int ahead)
{
    int id = get_global_id(0);
    int segment = id / items_a_segment;
    int at = starts[segment] + (id - segment * items_a_segment) * 2;
    if (at >= starts[segment + 1])
        return;
    sums[id] = values[at] + values[at + ahead];
}
