/* Operators that keep some elements, chosen by their values or their place. */
#include "check.h"

TEST (counts_depend_on_data)
{
  check ("NonZero(float[N,3])", "int64[2,?]");
  check ("Compress<axis=1>(float[N,C], bool[C])", "float[N,?]");
  check ("Compress(float[N,C], bool[C])", "float[?]");
  check ("a, b, c, d = Unique(float[N,3])", "float[?]; int64[?]; int64[3*N]; int64[?]");
}

TEST (known_contents_give_the_count)
{
  check ("NonZero({0,4,0,2})", "int64[1,2] = [1, 3]");
  check ("NonZero(ConstantOfShape<value=int64[1]{1}>(Shape(float[N])))", "int64[1,N]");
  check ("Compress(Shape(float[N,3,H]), bool[3]{1,0,1})", "int64[2] = [N, H]");
  check ("Unique({2,1,2})", "int64[2]");
}

TEST (top_k)
{
  check ("a, b = TopK(float[N,C], {5})", "float[N,5]; int64[N,5]");
  check ("opset 9; a, b = TopK<k=2, axis=0>(float[N,C])", "float[2,C]; int64[2,C]");
  check ("input x: float[C]; a, b = TopK(x, Min(Shape(x), {100}))", "float[min(C, 100)]; int64[min(C, 100)]");
  check_requires ("a, b = TopK(float[C], {5})", "C >= 5");
  check_conflict ("a, b = TopK(float[3], {5})", "5 is more than 3");
}

TEST (sorts_known_numbers)
{
  check ("a, b = TopK({3,7,3,9}, {3})", "int64[3] = [9, 7, 3]; int64[3] = [3, 1, 0]");
  check ("a, b = TopK<largest=0>({3,7,3,9}, {2})", "int64[2] = [3, 3]; int64[2] = [0, 2]");
}

TEST (triangles)
{
  check ("Trilu<upper=0>(float[N,S,S])", "float[N,S,S]");
  check ("Trilu(int64[2,2]{1,2,3,4})", "int64[2,2] = [1, 2, 0, 4]");
}
