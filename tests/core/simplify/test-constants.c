/* Folding constants, into each other and into layers. */
#include "simplifying.h"

#define CONV "Conv(float[N,1,H], float[2,1,1]{2,3})"

TEST (large_constants_fold)
{
  check_folded ("ReduceSum<keepdims=0>(Cast<to=1>(Mod(Range(0, 2000, 1), 7)))", "5995");
  check_folded ("ReduceSum<keepdims=0>(Trilu(ConstantOfShape<value=float[1]{1}>({1000,1000})))", "500500");
  check_folded ("Gather(Reshape(Transpose(Reshape(Range(0, 900, 1), {30,30})), {-1}), {1,30,-2})",
                "30 1 869");
  check_folded ("Slice(ScatterND(ConstantOfShape({600}), int64[2,1]{1,-598}, {5.0,7.0}), {0}, {4})",
                "0 5 7 0");
}

TEST (tables_of_positions_fold)
{
  check_folded ("Einsum<equation=\"i , j -> ji\">({1.0,2.0}, {3.0,5.0})", "3 6 5 10");
  check_folded ("Resize<mode=\"linear\">(float[1,2]{0,4}, , , {1,4})", "0 1 3 4");
  check_folded ("NonZero(float[2,2]{0,3,5,0})", "0 1 1 0");
}

TEST (what_a_runtime_would_refuse_stays)
{
  check_left ("ReduceSum(Div(Range(0, 600, 1), Range(0, 600, 1)))", "Div ReduceSum");
  check_left ("Cast<to=6>(Mul(Range(0.0, 600.0, 1.0), 1e30))", "Cast");
}

TEST (what_would_swell_the_file_stays)
{
  check_left ("Add(float[N,1,1], ConstantOfShape({500,500}))", "Add");
  check_left ("Add(float[N,1,1], ConstantOfShape<value=float[1]{2}>({600,600}))", "ConstantOfShape Add");
  check_left ("const w: float[600,600]; MatMul(float[N,600], Transpose(w))", "MatMul");
  check_left ("const w: float[600,600]; MatMul(Gather(w, int64[N]), Transpose(w))",
              "Gather Transpose MatMul");
  check_left ("const w: float16[64,64]; MatMul(float[N,64], Cast<to=1>(w))", "Cast MatMul");
  check_left ("const w: int8[2,2]; MatMul(float[N,2], DequantizeLinear(w, 0.5))", "DequantizeLinear MatMul");
}

TEST (what_is_absent_or_may_change_stays)
{
  check_left ("const w: float[40,30] = external; MatMul(float[N,30], Transpose(w))", "Transpose MatMul");
  check_left (
      "const v: float[99] = external \"a\"; const w: float[99] = external \"b\"; input x: float[99]; Add(Mul(x, v), Mul(x, w))",
      "Mul Mul Add");
  check_left ("input w: float[2] = {1,2}; Neg(w)", "Neg");
  check_left_edited ("input w: float[2] = {1,2}; Neg(w)", "--freeze-defaults", "");
}

TEST (normalization_folds_into_a_convolution)
{
  const char *model = "BatchNormalization<epsilon=0.0>(" CONV ", {4.0,1.0}, {3.0,2.0}, {0.5,6.0}, {4.0,9.0})";

  check_left (model, "Conv");
  check_argument (model, 1, "4 1");
  check_argument (model, 2, "2 0");
}

TEST (scales_and_biases_fold_by_channel)
{
  check_argument ("Sub(float[2,1]{5,7}, Mul(" CONV ", 2.0))", 1, "-4 -6");
  check_argument ("Sub(float[2,1]{5,7}, Mul(" CONV ", 2.0))", 2, "5 7");
  check_argument ("Mul(ConvTranspose<group=2>(float[N,2,H], float[2,2,1]{1,1,1,1}), float[4,1]{1,2,3,4})", 1,
                  "1 2 3 4");
  check_argument ("Div(Gemm<transB=1, beta=4.0>(float[N,1], float[2,1]{2,8}, {1.0,1.0}), {2.0,4.0})", 2,
                  "2 1");
  check_left ("Mul(Conv(float[N,1,2], float[2,1,1]{2,3}), {5.0,7.0})", "Conv Mul");
  check_left ("y = " CONV "; Add(Mul(y, 2.0), y)", "Conv Mul Add");
  check_left ("Div(" CONV ", 0.0)", "Conv Div");
}

TEST (zero_padding_folds_into_a_convolution)
{
  check_left ("Conv(Pad(float[N,1,H], {0,0,1,0,0,2}), float[2,1,3])", "Conv");
  check_left ("Conv(Pad(float[N,1,H], {0,0,1,0,0,2}, 1.0), float[2,1,3])", "Pad Conv");
  check_left ("Conv<pads=[1,0]>(Pad(float[N,1,H], {0,0,-1,0,0,1}), float[2,1,2])", "Pad Conv");
  check_left ("Conv(Pad(float[N,1,H], {0,1,0,0,0,0}), float[2,2,3])", "Pad Conv");
}

/* More than is kept in memory, so the last goes by way of a temporary file. */
TEST (large_results_are_written_whole)
{
  g_autoptr (Folder) folder = folder_enter ();
  g_autoptr (DsAnalysis) analysis =
      analyze ("const w: float[17000000]; y = Add(float[1,1], Concat<axis=0>({7.0}, w, {9.0}));", NULL);

  g_assert_true (ds_analysis_export (analysis, "out.onnx", DS_EXPORT_SIMPLIFY, NULL, NULL, NULL));

  g_autoptr (DsModel) model = open_model ("out.onnx");
  guint count;
  const DsNode *add = ds_tensor_get_producer (ds_model_find_tensor (model, "y", NULL));
  g_autoptr (DsArray) array = ds_array_open (model, ds_node_get_inputs (add, &count)[1], NULL);
  double first, last;

  g_assert_true (ds_array_read (array, 0, 1, &first, NULL));
  g_assert_true (ds_array_read (array, 17000001, 1, &last, NULL));
  g_assert_cmpfloat (first, ==, 7);
  g_assert_cmpfloat (last, ==, 9);
}
