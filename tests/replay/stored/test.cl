kernel void test(global int* data) { if (data[3]) data[1] = 0; }
