/* Pooling and unpooling. */
#include "check.h"

TEST (slides_the_window)
{
  check ("a, b = MaxPool<kernel_shape=[2], strides=[2]>(float[N,3,T])",
         "float[N, 3, T//2]; int64[N, 3, T//2]");
  check ("AveragePool<kernel_shape=[3,3], pads=[1,1,1,1]>(float[N,3,H,W])", "float[N,3,H,W]");
  check ("LpPool<kernel_shape=[2], dilations=[3]>(float[N,3,T])", "float[N, 3, T - 3]");
  check ("MaxPool<kernel_shape=[3], strides=[2], auto_pad=\"SAME_LOWER\">(float[N,3,T])",
         "float[N, 3, (T + 1)//2]");
  check ("MaxPool<kernel_shape=[2,2]>(float)", "float[?,?,?,?]");
  check_conflict ("MaxPool(float[1,1,4])", "kernel_shape");
}

TEST (ceil_mode_adds_a_partial_window)
{
  check ("MaxPool<kernel_shape=[3], strides=[2], ceil_mode=1>(float[N,3,T])", "float[N, 3, T//2]");
  check ("MaxPool<kernel_shape=[2], strides=[2], ceil_mode=1, auto_pad=\"VALID\">(float[1,1,5])",
         "float[1,1,3]");
}

TEST (no_window_starts_in_the_padding)
{
  check ("MaxPool<kernel_shape=[2], strides=[2], pads=[1,1], ceil_mode=1>(float[1,1,5])", "float[1,1,3]");
}

TEST (pools_whole_images)
{
  check ("GlobalAveragePool(float[N,C,H,W])", "float[N,C,1,1]");
  check_conflict ("GlobalMaxPool(float[N,C])", "rank");
}

TEST (unpools)
{
  check ("MaxUnpool<kernel_shape=[2], strides=[2]>(float[N,3,T], int64[N,3,T])", "float[N, 3, 2*T]");
  check ("MaxUnpool<kernel_shape=[2], strides=[2]>(float[1,3,2], int64[1,3,2], {1,3,5})", "float[1,3,5]");
}
