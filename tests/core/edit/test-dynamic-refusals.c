/* Axes that cannot be freed, since no choice gives a model that runs at other sizes. */
#include "editing.h"

#define BATCH "--dynamic x:0=N"
#define LENGTH "--dynamic x:-1=L"

TEST (weights_of_a_fixed_size_are_named)
{
  check_refused ("input x: float[1,4]; const w: float[4,2]; y = MatMul(x, w);", LENGTH, "/y (MatMul)");
  check_refused ("input x: float[1,4]; const table: float[4] = {3,1,4,1}; y = Add(x, table);", LENGTH,
                 "“table” is made for 4");
  check_refused ("input x: float[1,4]; const table: float[4] = external; y = Add(x, table);", LENGTH,
                 "“table” is made for 4");
}

TEST (a_pad_that_adds_nothing_hides_no_weights)
{
  check_refused ("input x: float[1,2,6]; const w: float[2,2,2]; y = Conv(Pad(x, {0,0,0,0,0,0}), w);",
                 "--dynamic x:1=C", "/y (Conv)");
}

TEST (a_count_in_bytes_would_overflow)
{
  check_refused ("input x: uint8[1,4]; y = Add(x, uint8[4]{0,1,2,3});", LENGTH, "is made for 4");
}

TEST (no_operator_is_written_that_the_opset_lacks)
{
  check_refused ("opset 7; input x: float[1,4]; y = Add(x, {0.0,1.0,2.0,3.0});", LENGTH, "opset 7 lacks");
}

TEST (a_narrow_range_is_not_freedom)
{
  check_refused (
      "input x: float[1,1,8]; const w: float[4,2]; y = MatMul(MaxPool<kernel_shape=[2], strides=[2]>(x), w);",
      LENGTH, "/y (MatMul)");
}

TEST (other_offsets_than_those_of_rows_do_not_grow)
{
  check_refused ("input x: int64[2]; const table: float[12]; y = Gather(table, Add(x, {0,6}));", BATCH,
                 "is made for 2");
}

TEST (an_unknown_operator_needs_its_new_type)
{
  const char *model =
      "input x: float[1,4]; a = com.acme::Mine(x); declare a: float[1,2,3]; y = Reshape(a, {1,6});";

  check_refused (model, BATCH, "--declare");
  check_edited (model, BATCH " --declare a=float[N,2,3] --set N=5", "float[5,6]");
}

TEST (the_axis_must_exist_and_have_one_size)
{
  check_bad_edit ("input x: float[1,4]; y = Relu(x);", "--dynamic x:2=N", "no axis 2");
  check_bad_edit ("input x: float; y = Relu(x);", BATCH, "rank of “x” is unknown");
  check_bad_edit ("input x: float[1,4]; y = Relu(x);", "--dynamic x:0=N,x:1=N", "cannot stand for both");
}

TEST (a_malformed_node_is_reported_or_refused)
{
  static const char *const ops[] = {
    "Reshape",
    "Reshape<allowzero=1>",
    "Squeeze",
    "Slice",
    "Slice<starts=[0], ends=[4,4], axes=[9,2]>",
    "Split<axis=2>",
    "Pad",
    "Pad<pads=[0]>",
    "Resize",
    "Expand",
    "Gather<axis=2>",
    "GatherND",
    "ScatterND",
    "Concat<axis=2>",
    "Div",
    "Range",
    "Tile",
    "TopK",
    "MaxPool<kernel_shape=[4], strides=[0]>",
    "AveragePool<kernel_shape=[4,4]>",
    "Conv<strides=[2], pads=[0,1]>",
    "ConvTranspose<output_shape=[-9], strides=[2]>",
    "com.microsoft::QLinearConcat<axis=2>",
  };
  static const char *const arguments[] = {
    "",
    "x",
    ", x",
    "x, x",
    "x, , x",
    "x, 4",
    "x, {4}",
    "x, {0,0,4}",
    "x, {-1,-1}",
    "x, {INT64_MIN}, {INT64_MAX}, {2}, {0}",
    "x, {0,0,0,0,0,INT64_MAX}",
    "x, , , {1,1,INT64_MAX}",
    "x, int64[0]{}",
    "x, int64[1,1,3]{0,0,9}, x",
    "x, {4.5}",
    "{4,4}, x, 4",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (ops) * G_N_ELEMENTS (arguments) * 2; i++)
    {
      g_autofree char *text =
          g_strdup_printf ("opset %d; input x: float[1,1,4]; y = %s(%s);", i % 2 ? 9 : 18,
                           ops[i / 2 % G_N_ELEMENTS (ops)], arguments[i / 2 / G_N_ELEMENTS (ops)]);
      g_autoptr (DsModel) model = sketch_model (text);
      g_autoptr (DsEdits) edits = parse_edits ("--dynamic x:0=N,x:2=L --decide '*=follow'");
      g_autoptr (GError) error = NULL;
      g_autoptr (DsAnalysis) analysis = ds_analysis_new (model, edits, NULL, &error);

      if (analysis == NULL && !g_error_matches (error, DS_ERROR, DS_ERROR_REFUSED))
        g_test_fail_printf ("%s gives: %s", text, error->message);
    }
}
