/* What an export must not write, since a runtime or onnx.checker would go wrong on it. */
#include "exporting.h"
#include "model/graph.h"

#define POOL                                                                                                 \
  "opset 12; input x: float[1,3,5]; a = MaxPool<kernel_shape=[2], strides=[2], pads=[1,1], ceil_mode=1>(x);"

static void
expect_definition (const DsModel *model, const char *name, const char *expected)
{
  g_autofree char *key = g_strconcat ("dimscope.define.", name, NULL);

  g_assert_cmpstr (ds_model_find_metadata (model, key), ==, expected);
}

static void
expect_second_export_alike (void)
{
  g_autofree char *first = NULL, *second = NULL;
  gsize first_size, second_size;

  export_file ("out.onnx", NULL, "again.onnx");
  g_assert_true (g_file_get_contents ("out.onnx", &first, &first_size, NULL));
  g_assert_true (g_file_get_contents ("again.onnx", &second, &second_size, NULL));
  g_assert_cmpmem (first, first_size, second, second_size);
}

TEST (count_of_the_traced_run_is_dropped)
{
  g_autoptr (Folder) folder = folder_enter ();
  g_autoptr (DsModel) model =
      export_sketch ("a = NonZero(float[N]); y = Neg(a); output y: int64[1,3];", NULL);

  expect_stated (model, "a", "int64[1,count__0]");
  expect_stated (model, "y", "int64[1,count__0]");
}

TEST (normalizer_cannot_run_in_place)
{
  g_autoptr (Folder) folder = folder_enter ();
  g_autoptr (DsModel) model =
      export_sketch ("a = Neg(float[4,3]); b = ai.onnx.ml::Normalizer<norm=\"L2\">(a);"
                     "c = ai.onnx.ml::Normalizer<norm=\"L1\">(b); y = Neg(c);",
                     NULL);

  expect_stated (model, "b", "float[apart__0,3]");
  expect_definition (model, "apart__0", "4");
  expect_stated (model, "c", "float[4,3]");
  expect_second_export_alike ();
}

TEST (number_that_the_checker_disputes_gets_a_name)
{
  g_autoptr (Folder) folder = folder_enter ();
  g_autoptr (DsModel) model = export_sketch (
      POOL "b = Reshape(a, {9}); c = GlobalMaxPool(a); y = Relu(a); output y: float[1,3,4];", NULL);

  expect_stated (model, "a", "float[1,3,fixed__3]");
  expect_stated (model, "b", "float[9]");
  expect_stated (model, "c", "float[1,3,1]");
  expect_stated (model, "y", "float[1,3,fixed__3]");
  expect_definition (model, "fixed__3", "3");
  expect_second_export_alike ();
}

/* onnx 1.21 infers another size or rank for each of these than ONNX Runtime gives. */
TEST (the_mistakes_of_the_checker_are_not_contradicted)
{
  static const char *const cases[][2] = {
    { "input x: float[1,8,1]; a = STFT(x, 2, , 4);", "float[1,3,fixed__3,2]" },
    { "input x: float[2,1]; input z: float[6]; a = Einsum<equation=\"ae,e->ae\">(x, z);",
      "float[2,fixed__6]" },
    { "opset 22; input x: float[1,2,3]; a = AveragePool<ceil_mode=1, kernel_shape=[7], strides=[3]>(x);",
      "float[1,2,fixed__0]" },
    { "opset 14; input x: float[1,2,8]; a = MaxPool<auto_pad=\"VALID\", ceil_mode=1, kernel_shape=[2], strides=[4]>(x);",
      "float[1,2,fixed__2]" },
    { "opset 9; input x: float[1,2]; a = Squeeze<axes=[-2]>(x);", "float" },
    { "input x: float[1,1,2,5]; const w: float[1,1,2,4]; a = ConvTranspose<output_shape=[3,4]>(x, w);",
      "float" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (Folder) folder = folder_enter ();
      g_autofree char *text = g_strconcat (cases[i][0], "y = Size(a); output y: int64[];", NULL);
      g_autoptr (DsModel) model = export_sketch (text, NULL);

      expect_stated (model, "a", cases[i][1]);
    }
}

TEST (number_that_the_file_declares_stays)
{
  g_autoptr (Folder) folder = folder_enter ();
  g_autoptr (DsModel) model = export_sketch (POOL "output a: float[1,3,3];", NULL);

  expect_stated (model, "a", "float[1,3,3]");
}

TEST (output_of_open_rank_keeps_a_shape)
{
  g_autoptr (Folder) folder = folder_enter ();
  g_autoptr (DsModel) model = export_sketch ("y = Squeeze(float[N,8]); output y: float[2,8];", NULL);

  expect_stated (model, "y", "float[?,?]");
}

TEST (newer_element_type_gets_its_dims)
{
  g_autoptr (Folder) folder = folder_enter ();
  g_autoptr (DsModel) sketched =
      sketch_model ("input x: float[N,3]; y = Transpose(x); output y: float[3,N];");
  Onnx__ModelProto *proto = (Onnx__ModelProto *) sketched->proto;

  proto->graph->input[0]->type->tensor_type->elem_type =
      proto->graph->output[0]->type->tensor_type->elem_type = 99;

  g_autofree guint8 *bytes = g_malloc (onnx__model_proto__get_packed_size (proto));

  g_assert_true (
      g_file_set_contents ("in.onnx", (char *) bytes, (gssize) onnx__model_proto__pack (proto, bytes), NULL));
  export_file ("in.onnx", "--set N=5", "out.onnx");

  g_autoptr (DsModel) model = ds_model_open ("out.onnx", NULL, NULL);
  const Onnx__TypeProto__Tensor *input = model->proto->graph->input[0]->type->tensor_type;
  const Onnx__TypeProto__Tensor *output = model->proto->graph->output[0]->type->tensor_type;

  g_assert_cmpint (input->elem_type, ==, 99);
  g_assert_cmpint (input->shape->dim[0]->dim_value, ==, 5);
  g_assert_cmpint (output->elem_type, ==, 99);
  g_assert_cmpint (output->shape->dim[1]->dim_value, ==, 5);
}

/* They would show a runtime that it cannot run, and it would refuse the whole model. */
TEST (a_branch_that_always_fails_gets_no_shapes)
{
  g_autoptr (Folder) folder = folder_enter ();
  g_autoptr (DsModel) model = export_sketch (
      "input x: float[2,7]; input c: bool[];"
      "y = If<then_branch=graph { r = Relu(x); a = Squeeze(r, {1}); output a; }, else_branch=graph { n = Neg(x); b = Abs(n); output b; }>(c);",
      NULL);

  g_assert_null (ds_model_find_tensor (model, "r", NULL)->declared);
  g_assert_nonnull (ds_model_find_tensor (model, "n", NULL)->declared);
}
