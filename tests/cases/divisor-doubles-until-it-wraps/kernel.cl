kernel void sum_halves(global int *sums, int levels)
{
    int value = get_global_id(0) + 100;
    int sum = 0;
    int scale = 1;
    for (int level = 0; level < levels; level++) {
        sum += value / scale;
        scale *= 2;
    }
    sums[get_global_id(0)] = sum;
}
