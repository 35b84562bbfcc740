kernel void running_sum(global int *values)
{
    int sum = values[get_global_id(0)];
    for (uint gap = 1; gap < 32; gap *= 2) {
        int before = sub_group_shuffle_up(sum, gap);
        if (get_sub_group_local_id() >= gap)
            sum += before;
    }
    values[get_global_id(0)] = sum;
}
