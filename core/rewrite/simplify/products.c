/* Writes products with fewer nodes. */
#include "rewrite/simplify/round.h"

/* A product with 1 / y is a quotient. That may differ in the last bit, so what may become a size is left. */
static gboolean
divide_instead (DsRound *round, const DsNode *node)
{
  const DsValue *value = ds_round_value (round, node->outputs[0]);

  if (node->opset < DS_FIRST_OPSET_WITH_BROADCASTING
      || (value->elem != DS_ELEM_FLOAT && value->elem != DS_ELEM_DOUBLE) || value->shape.rank < 2
      || value->items != NULL)
    return FALSE;
  for (guint i = 0; i < 2; i++)
    {
      const DsNode *inverse = ds_round_sole_producer (round, node, i, "Div");
      const DsValue *one = ds_round_value (round, inverse != NULL ? inverse->inputs[0] : NULL);

      if (one->shape.rank != 0 || one->items == NULL || !ds_is (one->items[0], 1))
        inverse = ds_round_sole_producer (round, node, i, "Reciprocal");
      if (inverse != NULL)
        return ds_round_replace_by_node (round, node, "Div",
                                         DS_TENSORS (ds_round_input (round, node, 1 - i),
                                                     ds_round_input (round, inverse, inverse->n_inputs - 1)))
               != NULL;
    }
  return FALSE;
}

static gboolean
is_plain_gemm (const DsNode *gemm)
{
  return gemm->opset >= DS_FIRST_OPSET_WITH_BROADCASTING && ds_attribute_int (gemm, "transA", 0) == 0
         && ds_attribute_int (gemm, "transB", 0) == 0 && ds_attribute_real (gemm, "alpha", 1) == 1
         && ds_attribute_real (gemm, "beta", 1) == 1;
}

/* A Gemm whose rows are first flattened and then restored is a MatMul. */
static gboolean
multiply_in_place (DsRound *round, const DsNode *node)
{
  const DsNode *gemm = ds_round_sole_producer (round, node, 0, "Gemm");
  const DsNode *flatten =
      gemm != NULL && is_plain_gemm (gemm) ? ds_round_sole_producer (round, gemm, 0, "Reshape") : NULL;

  if (flatten == NULL)
    return FALSE;

  const DsTensor *data = ds_round_input (round, flatten, 0), *bias = ds_round_input (round, gemm, 2);
  DsShape in = ds_round_shape (round, data), out = ds_round_shape (round, node->outputs[0]);
  DsShape weights = ds_round_shape (round, gemm->inputs[1]);
  DsShape offsets = bias != NULL ? ds_round_shape (round, gemm->inputs[2]) : DS_SCALAR;

  if (in.rank < 2 || in.rank != out.rank || weights.rank != 2 || offsets.rank < 0 || offsets.rank > 1
      || !ds_shapes_are_equal (ds_shape_slice (in, 0, in.rank - 1), ds_shape_slice (out, 0, in.rank - 1))
      || !ds_shapes_are_equal (DS_SHAPE (in.dims[in.rank - 1], out.dims[in.rank - 1]), weights))
    return FALSE;

  const DsTensor *product = ds_rebuild_add_node (round->rebuild, node, "MatMul",
                                                 DS_TENSORS (data, ds_round_input (round, gemm, 1)));

  ds_rebuild_succeed (round->rebuild, gemm, product->producer);
  return ds_round_replace (
      round, node->outputs[0],
      bias != NULL ? ds_rebuild_add_node (round->rebuild, node, "Add", DS_TENSORS (product, bias)) : product);
}

const DsSimplificationRow ds_product_rewrites[] = {
  { "Mul", divide_instead },
  { "Reshape", multiply_in_place },
  { NULL },
};
