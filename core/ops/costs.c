/* The costs that several families share. */
#include "ops/costs.h"

void
ds_cost_none (const DsOperation *operation, DsCounter *counter)
{
}

void
ds_cost_unknown (const DsOperation *operation, DsCounter *counter)
{
  ds_count (counter, DS_UNRANKED, DS_SCALAR);
}

void
ds_cost_last_axis (const DsOperation *operation, DsCounter *counter)
{
  ds_count (counter, ds_operation_result (operation, 0),
            DS_SHAPE (ds_shape_dim (ds_operation_shape (operation, 0), -1)));
}

/* Such operators tell the width of a weight in an attribute, and call the bytes that hold them by these
 * names. */
gint64
ds_node_count_packed (const DsNode *node, const DsTensor *tensor, DsElem elem)
{
  static const char *const packed[] = { "B", "data", "fc1_experts_weights", "fc2_experts_weights",
                                        "fc3_experts_weights" };
  DsOperation operation = ds_operation (node, NULL);

  if (elem != DS_ELEM_UINT8 || !ds_node_has_trait (node, DS_TRAIT_PACKS))
    return 1;

  gint64 bits = ds_operation_int (
      &operation, ds_node_find_input (node, "router_probs") < 0 ? "bits" : "expert_weight_bits");

  for (gsize i = 0; i < G_N_ELEMENTS (packed); i++)
    {
      int input = ds_node_find_input (node, packed[i]);

      if (input >= 0 && (guint) input < node->n_inputs && node->inputs[input] == tensor)
        return bits >= 1 && bits <= 8 ? 8 / bits : 2;
    }
  return 1;
}
