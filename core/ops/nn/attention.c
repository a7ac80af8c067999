/* The standard Attention and RotaryEmbedding. */
#include "ops/costs.h"
#include "ops/nn/layers.h"
#include "ops/nn/tables.h"
#include "ops/routes.h"
#include "ops/tensor/needs.h"

enum
{
  INPUT_QUERY,
  INPUT_KEY,
  INPUT_VALUE,
  INPUT_MASK,
  INPUT_PAST_KEY,
  INPUT_PAST_VALUE,
};

typedef struct
{
  DsExpr batch, heads, length, size;
} Heads;

/* An input is [batch, heads, length, size], or [batch, length, heads * size] with the heads in an attribute.
 */
static Heads
read_heads (DsRule *rule, int index, int rank, const char *attribute)
{
  if (rank < 0)
    return (Heads){ DS_UNKNOWN, DS_UNKNOWN, DS_UNKNOWN, DS_UNKNOWN };

  DsShape shape = ds_rule_input_ranked (rule, index, rank);
  if (rank == 4)
    return (Heads){ shape.dims[0], shape.dims[1], shape.dims[2], shape.dims[3] };

  DsExpr heads = ds_count_attribute (rule, attribute, 0);
  /* ONNX Runtime does not check the key's width. */
  if (index == INPUT_KEY && !ds_rule_assume (rule, ds_eq (ds_mod (shape.dims[2], heads), ds_int (0))))
    {
      ds_rule_portability (
          rule, N_ ("the key's width does not divide into the heads, which the specification forbids"));
      return (Heads){ shape.dims[0], heads, shape.dims[1], DS_UNKNOWN };
    }
  return (
      Heads){ shape.dims[0], heads, shape.dims[1],
              ds_need_quotient (rule, shape.dims[2], heads, N_ ("the width must divide into the heads")) };
}

static void
need_matching_heads (DsRule *rule, Heads q, Heads k, Heads v)
{
  DsExpr past = ds_rule_input_ranked (rule, INPUT_PAST_KEY, 4).dims[2];

  ds_need_elements (rule, DS_SHAPE (q.batch, q.heads, q.length, q.size, k.heads, k.length, v.size), 0,
                    ds_int (0), N_ ("the query, the key and the value cannot be empty"));
  ds_rule_equal (rule, k.heads, v.heads, N_ ("the heads of the key and the value"));
  ds_need_quotient (rule, q.heads, k.heads, N_ ("the query's heads must be a multiple of the key's"));
  ds_need_shape (rule, INPUT_PAST_KEY, DS_SHAPE (q.batch, k.heads, past, q.size),
                 N_ ("the dims of the cache and of the new tokens"));
  ds_need_shape (rule, INPUT_PAST_VALUE, DS_SHAPE (q.batch, k.heads, past, v.size),
                 N_ ("the dims of the cache and of the new tokens"));
}

static void
infer_attention (DsRule *rule)
{
  int rank = -1;

  for (int i = INPUT_QUERY; i <= INPUT_VALUE && rank < 0; i++)
    rank = ds_input_of_rank (rule, i, 3, 4).rank;

  Heads q = read_heads (rule, INPUT_QUERY, rank, "q_num_heads");
  Heads k = read_heads (rule, INPUT_KEY, rank, "kv_num_heads");
  Heads v = read_heads (rule, INPUT_VALUE, rank, "kv_num_heads");
  DsExpr batch = ds_rule_equal (rule, q.batch, k.batch, N_ ("the batches of the query and the key"));
  DsExpr total = k.length;
  DsElem elem = ds_common_type (rule, INPUT_QUERY, INPUT_KEY);

  ds_rule_equal (rule, batch, v.batch, N_ ("the batches of the query and the value"));
  need_matching_heads (rule, q, k, v);
  if (rank == 4)
    {
      ds_rule_equal (rule, q.size, k.size, N_ ("the sizes of a head in the query and in the key"));
      ds_rule_equal (rule, k.length, v.length, N_ ("the lengths of the key and the value"));
    }
  else if (!ds_rule_assume (rule, ds_eq (k.length, v.length)))
    ds_rule_portability (rule,
                         N_ ("the key and the value differ in length, which the specification forbids"));
  if (ds_rule_has_input (rule, INPUT_PAST_KEY))
    total = ds_add (ds_rule_input_ranked (rule, INPUT_PAST_KEY, 4).dims[2], total);

  /* onnx takes 0 for a width that is a symbol. */
  DsExpr width = ds_is_int (v.size) ? v.size : ds_rule_unportable_size (rule, v.size, NULL);

  if (rank == 3)
    ds_rule_output (rule, 0, elem, DS_SHAPE (batch, q.length, ds_mul (q.heads, width)));
  else
    ds_rule_output (rule, 0, elem, rank == 4 ? DS_SHAPE (batch, q.heads, q.length, width) : DS_UNRANKED);
  ds_rule_output (rule, 1, elem, DS_SHAPE (batch, k.heads, total, q.size));
  ds_rule_output (rule, 2, ds_rule_input_type (rule, INPUT_VALUE), DS_SHAPE (batch, k.heads, total, v.size));
  /* onnx takes the value's length here, and 0 for a length that is a symbol. */
  if (ds_rule_has_output (rule, 3) && !ds_is_int (v.length))
    total = ds_rule_unportable_size (rule, total, NULL);
  ds_rule_output (rule, 3, elem, DS_SHAPE (batch, q.heads, q.length, total));
}

void
ds_need_rotary_tables (DsRule *rule, int cosines, DsExpr length, int positions)
{
  DsShape table = ds_rule_input_ranked (rule, cosines, 2);

  ds_need_shape (rule, cosines + 1, table, N_ ("the dims of the cosines and of the sines"));
  ds_rule_at_most (rule, length, table.dims[0], N_ ("the positions and the rows of the rotary tables"));
  ds_need_indices (rule, ds_rule_input (rule, positions), table.dims[0]);
}

/* Without positions, the tables have a row for each token. */
static void
infer_rotary_embedding (DsRule *rule)
{
  DsShape x = ds_input_of_rank (rule, 0, 3, 4);

  ds_need_shape (rule, 3, DS_SHAPE (ds_shape_dim (x, 0), ds_shape_dim (x, -2)),
                 N_ ("the dims of position_ids and the input's batch and length"));
  if (ds_rule_has_input (rule, 3))
    ds_need_rotary_tables (rule, 1, ds_shape_dim (x, -2), 3);
  else
    for (int i = 1; i <= 2; i++)
      ds_need_shape (
          rule, i,
          DS_SHAPE (ds_shape_dim (x, 0), ds_shape_dim (x, -2), ds_rule_input_ranked (rule, 1, 3).dims[2]),
          N_ ("the dims of a rotary table and the input's batch and length"));
  ds_rule_output (rule, 0, ds_common_type (rule, 0, 1), x);
}

/* The mask stretches to [batch, heads, queries, keys]. */
static DsRoute
route_attention (DsStart start)
{
  int queries = ds_start_rank (start, INPUT_QUERY) - 2;

  if (start.operand == INPUT_MASK)
    {
      int axis = start.axis + 4 - start.rank;

      return axis == 0 ? ds_stretched (0) : axis == 2 ? ds_stretched (queries) : DS_COMBINED;
    }
  if (start.operand == INPUT_QUERY && start.axis == queries)
    return ds_along (start, ds_start_int (start, "is_causal") != 0, DS_ROUTE_COMBINED);
  return start.axis == 0 ? ds_kept (0) : DS_COMBINED;
}

/* The positions are [batch, length], or one offset from which they count. With none, the caches have a row
 * for each token. */
DsRoute
ds_route_rotary_embedding (DsStart start)
{
  int positions = ds_node_find_input (start.operation->node, "position_ids");
  int tokens = ds_start_rank (start, 0) - 2;
  gboolean counts = ds_operation_has (start.operation, positions) && ds_start_rank (start, positions) != 2;

  if (start.operand == 0)
    return ds_along (start, start.axis == start.rank - 1 || (start.axis == tokens && counts),
                     DS_ROUTE_COMBINED);
  if (counts || start.axis > 1 || (start.operand != positions && start.rank != 3))
    return DS_PICKED;
  return ds_kept (start.axis == 0 ? 0 : tokens);
}

/* Each element of the queries, and each of the output, meets every key. What a mask hides counts too. */
static void
cost_attention (const DsOperation *operation, DsCounter *counter)
{
  DsExpr keys = ds_shape_dim (ds_operation_shape (operation, INPUT_KEY), -2);

  if (ds_operation_has (operation, INPUT_PAST_KEY))
    keys = ds_add (ds_shape_dim (ds_operation_shape (operation, INPUT_PAST_KEY), 2), keys);
  ds_count (counter, ds_operation_shape (operation, INPUT_QUERY), DS_SHAPE (keys));
  ds_count (counter, ds_operation_result (operation, 0), DS_SHAPE (keys));
}

static const DsOperator rows[] = {
  { "Attention", 23, "FFG|TFG",
    "Q K V attn_mask past_key past_value -> Y present_key present_value qk_matmul_output", infer_attention,
    DS_FAMILY_LAYER, route_attention, DS_TRAIT_SOFTMAX,
    N_ ("Mixes the values, weighted by how well each key matches the query."),
    "is_causal=0 qk_matmul_output_mode=0 softcap=0", .cost = cost_attention },
  { "Attention", 24, "FFG|TFGl",
    "Q K V attn_mask past_key past_value nonpad_kv_seqlen -> Y present_key present_value qk_matmul_output" },
  { "RotaryEmbedding", 23, "FFF|l", "X cos_cache sin_cache position_ids -> Y", infer_rotary_embedding,
    DS_FAMILY_LAYER, ds_route_rotary_embedding, 0,
    N_ ("Rotates pairs of features by an angle that tells each token's position."),
    "interleaved=0 rotary_embedding_dim=0", .cost = ds_cost_none },
  { NULL },
};

const DsOperatorTable ds_attention_rules = { "", rows };
