/* What the fuzzers found, as the smallest model of each kind. */
#include "check.h"
#include "fuzz.h"
#include "onnx.pb-c.h"

static Onnx__ModelProto *
unpack_sketch (const char *text)
{
  g_autoptr (GBytes) bytes = sketch_bytes (text);

  return onnx__model_proto__unpack (NULL, g_bytes_get_size (bytes), g_bytes_get_data (bytes, NULL));
}

static GBytes *
pack (const Onnx__ModelProto *proto)
{
  guint8 *packed = g_malloc (onnx__model_proto__get_packed_size (proto));

  return g_bytes_new_take (packed, onnx__model_proto__pack (proto, packed));
}

/* As in ONNX Runtime, an attribute's type says which of its fields counts. */
TEST (an_attribute_with_a_stray_field)
{
  Onnx__ModelProto *proto = unpack_sketch ("Constant<value_ints=[2,3,4], stray=int64[1]{5}>()");
  Onnx__AttributeProto **attributes = proto->graph->node[0]->attribute;

  attributes[0]->t = g_steal_pointer (&attributes[1]->t);

  g_autoptr (GBytes) bytes = pack (proto);
  g_autoptr (DsModel) model = ds_model_new_from_bytes (bytes, NULL);
  g_autoptr (DsAnalysis) analysis = ds_analysis_new (model, NULL, NULL, NULL);
  g_autofree char *shape = ds_analysis_format_shape (analysis, ds_model_find_tensor (model, "out0", NULL));

  g_assert_cmpstr (shape, ==, "[3]");
  fuzz_engine (bytes);
  onnx__model_proto__free_unpacked (proto, NULL);
}

TEST (an_input_that_is_listed_twice)
{
  check_edited ("input x: float[]; input x: float[]; Relu(x)", "--declare x=float[1,4] --dynamic x:0=N",
                "float[N,4]");
}

TEST (a_model_with_two_nameless_inputs_equals_its_copy)
{
  g_autoptr (GBytes) bytes = sketch_bytes (
      "input \"\": float[1]; input \"\": float[1]; const \"\": float[1] = {1.0}; input y: float[1]; Relu(y)");

  fuzz_engine (bytes);
}
