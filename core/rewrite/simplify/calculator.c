/* Computes constants on demand, in a round whose changes are never written. */
#include "rewrite/simplify/calculator.h"

#include "rewrite/simplify/constants.h"

enum
{
  MOST_DEPTH = 256,
};

struct DsCalculator
{
  DsModel *model;
  DsAnalysis *analysis;
  DsRound *round;
  gint64 bytes_in_memory;
};

DsCalculator *
ds_calculator_new (DsModel *model)
{
  return g_memdup2 (&(DsCalculator){ model }, sizeof (DsCalculator));
}

void
ds_calculator_free (DsCalculator *calculator)
{
  g_clear_pointer (&calculator->round, ds_round_free);
  g_clear_pointer (&calculator->analysis, ds_analysis_unref);
  g_free (calculator);
}

static gboolean
start (DsCalculator *calculator)
{
  DsPremises *premises = ds_premises_new ();

  premises->is_cautious = premises->ignore_declarations = TRUE;
  calculator->analysis = ds_infer (calculator->model, premises, NULL, NULL);
  if (calculator->analysis == NULL)
    return FALSE;
  calculator->round = ds_round_new (calculator->analysis, &calculator->bytes_in_memory);
  return TRUE;
}

/* Folds the nodes that lead to `tensor`, each of them once. */
static void
fold_sources (DsRound *round, const DsTensor *tensor, int depth)
{
  const DsNode *node = tensor != NULL ? tensor->producer : NULL;

  if (tensor != NULL && tensor->role == DS_ROLE_CONSTANT && tensor->initializer != NULL
      && !tensor->is_trained)
    ds_round_notes (round, tensor)->constant = tensor->initializer;
  if (node == NULL || depth > MOST_DEPTH || round->is_touched[node->id]
      || !ds_round_understands (round, node))
    return;
  round->is_touched[node->id] = TRUE;
  for (guint i = 0; i < node->n_inputs; i++)
    fold_sources (round, node->inputs[i], depth + 1);
  if (ds_node_is (node, "Constant"))
    ds_note_constant_node (round, node);
  else
    ds_fold_constants (round, node);
}

DsArray *
ds_calculator_open (DsCalculator *calculator, const DsTensor *tensor)
{
  if (tensor->producer == NULL || tensor->role == DS_ROLE_CONSTANT)
    return ds_array_open (calculator->model, tensor, NULL);
  if (calculator->round == NULL && !start (calculator))
    return NULL;

  DsRound *round = calculator->round;

  fold_sources (round, tensor, 0);
  if (ds_round_notes (round, tensor)->is_computable && ds_store_outputs (round, tensor->producer))
    ds_round_notes (round, tensor)->is_computable = FALSE;

  const Onnx__TensorProto *proto = ds_round_notes (round, ds_round_resolve (round, tensor))->constant;

  return proto != NULL ? ds_array_open_proto (calculator->model, proto, tensor->name, NULL) : NULL;
}
