/* Folding keeps what quantization_annotation and training_info name. */
#include "editing.h"
#include "onnx-fields.h"
#include "rewrite/fold.h"
#include "wire.h"

#define MODEL                                                                                                \
  "input x: float[2]; const scale = 0.5; const rate = 0.1; const idle = 0.2; const w = {1.0,2.0};"           \
  "y = Add(x, Mul(w, w));"

static void
add_pair (Message *message, guint number, const char *key, const char *value)
{
  Message *pair = message_open (message, number);

  message_add_text (pair, PAIR_KEY, key);
  message_add_text (pair, PAIR_VALUE, value);
}

/* Takes `addition`, which holds further fields of the model. `constants` are the initializers that stay. */
static void
check_folded (Message *addition, const char *operators, const char *constants)
{
  g_autoptr (Folder) folder = folder_enter ();
  g_autoptr (GString) names = g_string_new (NULL);

  write_bytes ("m.onnx", join_bytes (sketch_bytes (MODEL), message_finish (addition)));

  g_autoptr (DsModel) model = open_model ("m.onnx");
  g_autoptr (DsAnalysis) analysis = ds_analysis_new (model, NULL, NULL, NULL);
  g_autoptr (DsAnalysis) folded = ds_fold (analysis, TRUE, NULL, NULL, NULL);
  const DsModel *result = ds_analysis_get_model (folded);

  for (guint i = 0; i < result->n_tensors; i++)
    if (result->tensors[i]->initializer != NULL
        && ds_model_find_tensor (model, result->tensors[i]->name, NULL)->initializer != NULL)
      g_string_append_printf (names, "%s ", result->tensors[i]->name);
  g_assert_cmpstr (list_operators (result), ==, operators);
  g_assert_cmpstr (g_strchomp (names->str), ==, constants);
}

TEST (quantization_parameters_stay)
{
  Message *addition = message_new ();
  Message *annotation = message_open (message_open (addition, MODEL_GRAPH), GRAPH_QUANTIZATION);

  message_add_text (annotation, QUANTIZATION_TENSOR, "y");
  add_pair (annotation, QUANTIZATION_PARAMETERS, "SCALE_TENSOR", "scale");
  check_folded (addition, "Add", "scale");
}

TEST (what_training_reads_stays_and_what_it_updates_is_no_constant)
{
  Message *addition = message_new ();
  Message *training = message_open (addition, MODEL_TRAINING);
  Message *node = message_open (message_open (training, TRAINING_ALGORITHM), GRAPH_NODE);

  message_add_text (node, NODE_INPUT, "rate");
  message_add_text (node, NODE_INPUT, "y");
  message_add_text (node, NODE_OUTPUT, "next");
  message_add_text (node, NODE_OP, "Mul");
  add_pair (training, TRAINING_UPDATES, "w", "next");
  check_folded (addition, "Mul Add", "rate w");
}
