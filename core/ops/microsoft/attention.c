/* The fused attention layers, with their caches of past keys and values.
 *
 * A cache either grows by the new tokens, or is a buffer of fixed length that past and present share. */
#include "ops/costs.h"
#include "ops/microsoft/tables.h"
#include "ops/nn/layers.h"
#include "ops/routes.h"

/* The width of the values, among the queries, keys and values that one matrix projects. */
static DsExpr
projected_width (DsRule *rule, int weights)
{
  DsList widths = ds_rule_numbers (rule, "qkv_hidden_sizes");

  if (widths.length <= 0)
    return ds_floordiv (ds_rule_input_ranked (rule, weights, 2).dims[1], ds_int (3));
  if (widths.length != 3)
    ds_rule_invalid (rule, _ ("attribute %s must have length %d"), "qkv_hidden_sizes", 3);
  ds_rule_equal (
      rule, ds_rule_input_ranked (rule, weights, 2).dims[1],
      ds_add (ds_list_item (widths, 0), ds_add (ds_list_item (widths, 1), ds_list_item (widths, 2))),
      N_ ("the weights' columns and the sum of qkv_hidden_sizes"));
  return ds_need_size (rule, ds_list_item (widths, 2));
}

/* Tokens [batch, length, features] and their weights. One cache [2, batch, heads, length, size] holds
 * both keys and values. */
static void
infer_self_attention (DsRule *rule, DsElem elem, int past)
{
  DsShape x = ds_rule_input_ranked (rule, 0, 3);
  DsExpr heads = ds_count_attribute (rule, "num_heads", 0);
  DsExpr width = projected_width (rule, 1);
  DsExpr batch = x.dims[0];
  DsExpr cached = x.dims[1];

  ds_rule_equal (rule, x.dims[2], ds_rule_input_ranked (rule, 1, 2).dims[0],
                 N_ ("the input's features and the weights' rows"));
  ds_need_shape (rule, 2, DS_SHAPE (ds_rule_input_ranked (rule, 1, 2).dims[1]),
                 N_ ("the length of the bias and the weights' columns"));
  if (ds_rule_has_input (rule, past))
    {
      DsShape cache = ds_rule_input_ranked (rule, past, 5);
      gboolean is_shared = ds_rule_int (rule, "past_present_share_buffer", 0) != 0;

      batch = ds_rule_equal (rule, batch, cache.dims[1], N_ ("the batches of the input and the cache"));
      ds_need_shape (rule, past,
                     DS_SHAPE (ds_int (2), batch, heads, cache.dims[3], ds_floordiv (width, heads)),
                     N_ ("the dims of the cache and of the new tokens"));
      cached = is_shared ? cache.dims[3] : ds_add (cache.dims[3], cached);
    }

  ds_rule_output (rule, 0, elem, DS_SHAPE (batch, x.dims[1], width));
  ds_rule_output (rule, 1, elem, DS_SHAPE (ds_int (2), batch, heads, cached, ds_floordiv (width, heads)));
}

static void
infer_attention (DsRule *rule)
{
  infer_self_attention (rule, ds_common_type (rule, 0, 1), 4);
}

static void
infer_quantized_attention (DsRule *rule)
{
  infer_self_attention (rule, ds_common_type (rule, 2, 3), 8);
}

/* What MultiHeadAttention's queries, keys and values say, in whichever layout they come. */
typedef struct
{
  DsExpr batch, heads, query_length, key_length;
  DsExpr key_size, value_size; /* of one head */
} Operands;

/* The query is [batch, length, heads * size]. With no key, it packs all three: [batch, length, heads, 3,
 * size], or [batch, length, 3 * heads * size]. The key is like the query, or [batch, heads, length, size], or
 * packs the value: [batch, length, heads, 2, size]. */
static Operands
read_operands (DsRule *rule)
{
  DsShape query = ds_input_of_rank (rule, 0, 3, 5);
  DsShape key = ds_input_of_rank (rule, 1, 3, 5);
  DsShape value = ds_input_of_rank (rule, 2, 3, 4);
  Operands self = { .heads = ds_count_attribute (rule, "num_heads", 0),
                    .query_length = ds_shape_dim (query, 1) };
  gboolean is_packed = !ds_rule_has_input (rule, 1);

  self.batch = ds_rule_equal (rule, ds_shape_dim (query, 0), ds_shape_dim (key, 0),
                              N_ ("the batches of the query and the key"));
  self.key_length = is_packed ? self.query_length : ds_shape_dim (key, key.rank == 4 ? 2 : 1);
  self.key_size = ds_shape_dim (query, -1);
  if (query.rank == 3)
    self.key_size = ds_floordiv (self.key_size, ds_mul (self.heads, ds_int (is_packed ? 3 : 1)));

  self.value_size = ds_rule_has_input (rule, 2) ? ds_shape_dim (value, -1) : self.key_size;
  if (value.rank == 3)
    self.value_size = ds_floordiv (self.value_size, self.heads);
  if (key.rank == 3 && query.rank == 3)
    {
      ds_need_quotient (rule, query.dims[2], self.heads, N_ ("the width must divide into the heads"));
      ds_rule_equal (rule, query.dims[2], key.dims[2], N_ ("the widths of the query and the key"));
      ds_need_shape (rule, 2, DS_SHAPE (self.batch, self.key_length, DS_UNKNOWN),
                     N_ ("the dims of the key and the value"));
    }
  else if (key.rank == 4)
    for (int i = 1; i <= 2; i++)
      ds_need_shape (rule, i, DS_SHAPE (self.batch, self.heads, self.key_length, self.key_size),
                     N_ ("the dims of the key and the value"));
  return self;
}

/* The past keys, the past values and the length in use of a shared buffer are inputs in a row. */
static void
infer_multi_head (DsRule *rule, int past_key)
{
  Operands in = read_operands (rule);
  DsElem elem = ds_common_type (rule, 0, 1);
  DsExpr attended = in.key_length;
  DsExpr cached = in.key_length;

  if (ds_rule_has_input (rule, past_key))
    {
      DsExpr past = ds_rule_input_ranked (rule, past_key, 4).dims[2];
      gboolean is_shared = ds_rule_has_input (rule, past_key + 2);

      for (int i = 0; i < 2; i++)
        ds_need_shape (rule, past_key + i, DS_SHAPE (in.batch, in.heads, past, in.key_size),
                       N_ ("the dims of the cache and of the new tokens"));
      attended = ds_add (ds_rule_input_scalar (rule, past_key + 2, past), in.key_length);
      cached = is_shared ? past : attended;
    }

  ds_rule_output (rule, 0, elem, DS_SHAPE (in.batch, in.query_length, ds_mul (in.heads, in.value_size)));
  ds_rule_output (rule, 1, elem, DS_SHAPE (in.batch, in.heads, cached, in.key_size));
  ds_rule_output (rule, 2, elem, DS_SHAPE (in.batch, in.heads, cached, in.value_size));

  /* Only the model's declaration gives the type of the scores. */
  ds_rule_output (rule, 3, DS_ELEM_UNKNOWN, DS_SHAPE (in.batch, in.heads, in.query_length, attended));
}

static void
infer_multi_head_attention (DsRule *rule)
{
  infer_multi_head (rule, 6);
}

static void
infer_decoder_masked_multi_head_attention (DsRule *rule)
{
  infer_multi_head (rule, 5);
}

/* The size of a head. With no key, the query packs the heads of the queries, the keys and the values. */
static DsExpr
grouped_head_size (DsRule *rule, DsExpr width, DsExpr heads, DsExpr kv_heads)
{
  ds_need_quotient (rule, heads, kv_heads, N_ ("num_heads must be a multiple of kv_num_heads"));
  if (!ds_rule_has_input (rule, 1))
    heads = ds_add (heads, ds_mul (ds_int (2), kv_heads));
  return ds_floordiv (width, heads);
}

/* The key, the value and their caches are the inputs 1 to 4. */
static void
need_grouped_operands (DsRule *rule, DsShape query, DsExpr kv_width)
{
  for (int i = 1; i <= 2; i++)
    ds_need_shape (rule, i, ds_shape_with (rule, query, -1, kv_width),
                   N_ ("the dims of the key or the value and those that the query calls for"));
  ds_need_shape (rule, 4, ds_rule_input_ranked (rule, 3, 4), N_ ("the dims of the two caches"));
}

/* A call takes a whole prompt, or one token for each sample, or more tokens for a single sample. */
static void
need_prompt_or_step (DsRule *rule, DsExpr batch, DsExpr length, DsExpr total)
{
  DsExpr is_prompt = ds_eq (length, total);

  ds_rule_require (rule, ds_or (is_prompt, ds_le (ds_int (1), length)), N_ ("it needs a new token"));
  ds_rule_require (rule, ds_or (is_prompt, ds_or (ds_le (length, ds_int (1)), ds_eq (batch, ds_int (1)))),
                   N_ ("only a batch of 1 can add several tokens to a cache"));
}

/* The cache grows to the total length, unless it is a shared buffer that is longer already. */
static void
infer_group_query_attention (DsRule *rule)
{
  DsShape query = ds_rule_input_ranked (rule, 0, 3);
  DsShape past = ds_rule_input_ranked (rule, 3, 4);
  DsElem elem = ds_common_type (rule, 0, 3);
  DsExpr heads = ds_count_attribute (rule, "num_heads", 0);
  DsExpr kv_heads = ds_count_attribute (rule, "kv_num_heads", 0);
  DsExpr size = ds_either (grouped_head_size (rule, query.dims[2], heads, kv_heads), past.dims[3]);
  DsExpr batch =
      ds_rule_equal (rule, query.dims[0], past.dims[0], N_ ("the batches of the input and the cache"));
  DsExpr total = ds_need_size (rule, ds_rule_input_scalar (rule, 6, DS_UNKNOWN));
  DsExpr cached = ds_rule_has_input (rule, 3) ? ds_max (past.dims[2], total) : total;

  ds_rule_equal (rule, past.dims[1], kv_heads, N_ ("the cache's heads and kv_num_heads"));
  ds_rule_equal (rule, past.dims[3], size, N_ ("the sizes of a head in the cache and in the query"));
  need_grouped_operands (rule, query, ds_mul (kv_heads, size));
  need_prompt_or_step (rule, batch, query.dims[1], total);
  if (ds_rule_has_input (rule, 7))
    ds_need_rotary_tables (rule, 7, total, 9);

  ds_rule_output (rule, 0, elem, DS_SHAPE (batch, query.dims[1], ds_mul (heads, size)));
  for (int i = 1; i <= 2; i++)
    ds_rule_output (rule, i, ds_common_type (rule, 3, 0), DS_SHAPE (batch, kv_heads, cached, size));
  ds_rule_output (rule, 3, elem, DS_SHAPE (batch, heads, query.dims[1], total));
}

/* SparseAttention and PagedAttention write into their caches. */
static void
infer_attention_in_place (DsRule *rule, int rank)
{
  DsShape query = ds_rule_input_ranked (rule, 0, rank);
  DsExpr heads = ds_count_attribute (rule, "num_heads", 0);
  DsExpr size =
      grouped_head_size (rule, query.dims[rank - 1], heads, ds_count_attribute (rule, "kv_num_heads", 0));
  DsElem elem = ds_common_type (rule, 0, 3);

  ds_rule_output (rule, 0, elem, ds_shape_with (rule, query, -1, ds_mul (heads, size)));
  ds_rule_output (rule, 1, elem, ds_rule_input_ranked (rule, 3, 4));
  ds_rule_output (rule, 2, elem, ds_rule_input_ranked (rule, 4, 4));
}

static void
infer_sparse_attention (DsRule *rule)
{
  infer_attention_in_place (rule, 3);
}

static void
infer_paged_attention (DsRule *rule)
{
  infer_attention_in_place (rule, 2);
}

/* DecoderAttention: [length, batch, width]. Its flags decide between its own keys, the given ones and the
 * cache. */
static void
infer_decoder_attention (DsRule *rule)
{
  DsShape query = ds_rule_input_ranked (rule, 0, 3);
  DsExpr heads = ds_count_attribute (rule, "num_heads", 0);
  DsElem elem = ds_common_type (rule, 0, 1);

  ds_rule_output (rule, 0, elem, query);
  ds_rule_blame_data (rule);
  for (int i = 1; i <= 2; i++)
    ds_rule_output (rule, i, elem,
                    DS_SHAPE (query.dims[1], heads, DS_UNKNOWN, ds_floordiv (query.dims[2], heads)));
}

static void
infer_ordered_attention (DsRule *rule)
{
  DsExpr width = ds_shape_dim (ds_rule_input_shape (rule, 7), 1);

  ds_rule_output (rule, 0, DS_ELEM_INT8, ds_shape_with (rule, ds_rule_input_ranked (rule, 0, 3), 2, width));
}

/* The packed layers take [tokens, features], with the padding removed. */
static void
infer_packed_attention (DsRule *rule)
{
  DsExpr tokens = ds_rule_input_ranked (rule, 0, 2).dims[0];

  ds_rule_output (rule, 0, ds_common_type (rule, 0, 1), DS_SHAPE (tokens, projected_width (rule, 1)));
}

/* With no value, the query is [tokens, heads, 3, size]. */
static void
infer_packed_multi_head_attention (DsRule *rule)
{
  DsShape query = ds_rule_input_ranked (rule, 0, ds_rule_has_input (rule, 2) ? 2 : 4);
  DsExpr width =
      query.rank == 2 ? ds_rule_input_ranked (rule, 2, 2).dims[1] : ds_mul (query.dims[1], query.dims[3]);

  ds_rule_output (rule, 0, ds_common_type (rule, 0, 2), DS_SHAPE (query.dims[0], width));
}

/* These layers call the same things by the same names. Only the batch passes through them. */
static DsRoute
route_attention (DsStart start)
{
  if (ds_start_is (start, "past"))
    return start.axis == 1 ? ds_kept (0) : DS_COMBINED;
  if (start.axis > 0)
    return (DsRoute){ DS_ROUTE_COMBINED, start.operand == 0 && start.axis == 1 ? 1 : -1 };
  if (ds_start_is (start, "attention_bias mask_index position_ids"))
    return ds_stretched (0);
  return ds_start_is (start,
                      "input query key value mask global key_padding_mask past_key past_value seqlens_k "
                      "key_total_sequence_lengths")
             ? ds_kept (0)
             : DS_COMBINED;
}

static DsRoute
route_decoder_attention (DsStart start)
{
  gboolean is_batch = start.axis == 0 ? ds_start_is (start, "key_padding_mask key_cache value_cache")
                                      : start.axis == 1 && ds_start_is (start, "query key");

  return is_batch ? ds_kept (1) : DS_COMBINED;
}

static DsShape
named_shape (const DsOperation *operation, const char *name)
{
  return ds_operation_shape (operation, ds_node_find_input (operation->node, name));
}

/* The new keys and those before them. If the cache is a buffer of fixed length, an input tells how many. */
static DsExpr
count_keys (const DsOperation *operation, const char *cache, DsExpr added)
{
  int used = ds_node_find_input (operation->node, "past_sequence_length");

  if (!ds_operation_has (operation, ds_node_find_input (operation->node, cache)))
    return added;
  if (ds_operation_has (operation, used))
    return ds_add (ds_list_item (ds_operation_items (operation, used), 0), added);
  return ds_add (ds_shape_dim (named_shape (operation, cache), -2), added);
}

/* After the projection, each element of the queries, and each of the output, meets every key. */
static void
cost_self_attention (const DsOperation *operation, DsCounter *counter)
{
  DsShape out = ds_operation_result (operation, 0);
  DsShape tokens = ds_shape_slice (out, 0, 2);
  DsExpr keys = count_keys (operation, "past", ds_shape_dim (out, 1));
  DsExpr width = ds_either (ds_operation_item (operation, "qkv_hidden_sizes", -1, 0), ds_shape_dim (out, 2));

  ds_count (counter, tokens, ds_operation_shape (operation, 1));
  ds_count (counter, tokens, DS_SHAPE (width, keys));
  ds_count (counter, out, DS_SHAPE (keys));
}

static void
cost_ordered_attention (const DsOperation *operation, DsCounter *counter)
{
  DsShape out = ds_operation_result (operation, 0), queries = named_shape (operation, "Q_weight");
  DsShape tokens = ds_shape_slice (out, 0, 2);
  DsExpr keys = count_keys (operation, "past", ds_shape_dim (out, 1));

  ds_count (counter, tokens, queries);
  ds_count (counter, tokens, named_shape (operation, "K_weight"));
  ds_count (counter, tokens, named_shape (operation, "V_weight"));
  ds_count (counter, tokens, DS_SHAPE (ds_shape_dim (queries, 1), keys));
  ds_count (counter, out, DS_SHAPE (keys));
}

/* A query that is packed with the keys and the values is as wide as the output. */
static void
cost_multi_head_attention (const DsOperation *operation, DsCounter *counter)
{
  DsShape out = ds_operation_result (operation, 0), key = ds_operation_shape (operation, 1);
  gboolean is_packed = !ds_operation_has (operation, 1);
  DsExpr keys = count_keys (operation, "past_key",
                            is_packed ? ds_shape_dim (out, 1) : ds_shape_dim (key, key.rank == 4 ? 2 : 1));

  ds_count (counter, is_packed ? out : ds_operation_shape (operation, 0), DS_SHAPE (keys));
  ds_count (counter, out, DS_SHAPE (keys));
}

/* If the total length is data, the new cache stands for it. */
static void
cost_group_query_attention (const DsOperation *operation, DsCounter *counter)
{
  DsList total =
      ds_operation_items (operation, ds_node_find_input (operation->node, "total_sequence_length"));
  DsExpr keys = ds_either (ds_list_item (total, 0), ds_shape_dim (ds_operation_result (operation, 1), 2));

  ds_count (counter, ds_operation_result (operation, 0), DS_SHAPE (ds_int (2), keys));
}

static const DsOperator rows[] = {
  { "Attention", 1, "FF|FiFFi",
    "input weights bias mask_index past attention_bias past_sequence_length -> output present",
    infer_attention, DS_FAMILY_LAYER, route_attention, DS_TRAIT_SOFTMAX,
    N_ ("Projects tokens to queries, keys and values, and attends with several heads."), "unidirectional=0",
    .cost = cost_self_attention },
  { "DecoderAttention", 1, "FFFFF|bFFbbbb",
    "query key q_weight kv_weight bias key_padding_mask key_cache value_cache static_kv use_past "
    "has_layer_state has_key_padding_mask -> output new_key_cache new_value_cache",
    infer_decoder_attention, DS_FAMILY_LAYER, route_decoder_attention, DS_TRAIT_SOFTMAX,
    N_ ("Attends to a decoder's own tokens or to an encoder's, with a cache."), .cost = ds_cost_unknown },
  { "DecoderMaskedMultiHeadAttention", 1, "F|FFiFFFiiiF",
    "query key value mask_index attention_bias past_key past_value past_sequence_length beam_width "
    "cache_indirection bias -> output present_key present_value qk",
    infer_decoder_masked_multi_head_attention, DS_FAMILY_LAYER, route_attention, DS_TRAIT_SOFTMAX,
    N_ ("Attends from one new token to a cache of fixed length."), .cost = cost_multi_head_attention },
  { "DecoderMaskedSelfAttention", 1, "FFF|iFFiii",
    "input weights bias mask_index past attention_bias past_sequence_length beam_width cache_indirection "
    "-> output present",
    infer_attention, DS_FAMILY_LAYER, route_attention, DS_TRAIT_SOFTMAX,
    N_ ("Projects one new token, and attends to a cache of fixed length."), .cost = cost_self_attention },
  { "GroupQueryAttention", 1, "F|FF..iiFFlFF.*",
    "query key value past_key past_value seqlens_k total_sequence_length cos_cache sin_cache "
    "position_ids attention_bias head_sink -> output present_key present_value output_qk",
    infer_group_query_attention, DS_FAMILY_LAYER, route_attention, DS_TRAIT_SOFTMAX,
    N_ ("Attends with groups of query heads that share keys and values, and keeps a cache."),
    "local_window_size=-1 qk_output=0 smooth_softmax=-1", .cost = cost_group_query_attention },
  { "LongformerAttention", 1, "FFFFFFi", "input weight bias mask global_weight global_bias global -> output",
    ds_infer_like_input, DS_FAMILY_LAYER, route_attention, DS_TRAIT_SOFTMAX,
    N_ ("Attends within a sliding window, and to a few global tokens."), .cost = ds_cost_unknown },
  { "MultiHeadAttention", 1, "F|FFFiFFFii",
    "query key value bias key_padding_mask attention_bias past_key past_value past_sequence_length "
    "cache_indirection -> output present_key present_value qk",
    infer_multi_head_attention, DS_FAMILY_LAYER, route_attention, DS_TRAIT_SOFTMAX,
    N_ ("Attends with several heads, on queries, keys and values that are already projected."),
    "unidirectional=0", .cost = cost_multi_head_attention },
  { "PackedAttention", 1, "FFFii|F",
    "input weights bias token_offset cumulative_sequence_length attention_bias -> output",
    infer_packed_attention, DS_FAMILY_LAYER,
    .summary = N_ ("Projects and attends to tokens whose padding was removed."), .unrouted = DS_PACKED_TOKENS,
    .cost = ds_cost_unknown, .traits = DS_TRAIT_SOFTMAX },
  { "PackedMultiHeadAttention", 1, "F|FFFiiF",
    "query key value bias token_offset cumulative_sequence_length attention_bias -> output",
    infer_packed_multi_head_attention, DS_FAMILY_LAYER,
    .summary = N_ ("Attends to projected tokens whose padding was removed."), .unrouted = DS_PACKED_TOKENS,
    .cost = ds_cost_unknown, .traits = DS_TRAIT_SOFTMAX },
  { "PagedAttention", 1, "F|FFFFiiiFF",
    "query key value key_cache value_cache cumulative_sequence_length past_seqlens block_table cos_cache "
    "sin_cache -> output key_cache_out value_cache_out",
    infer_paged_attention, DS_FAMILY_LAYER, .summary = N_ ("Attends to a cache that is kept in blocks."),
    .defaults = "local_window_size=-1", .unrouted = DS_PACKED_TOKENS, .cost = ds_cost_unknown,
    .traits = DS_TRAIT_SOFTMAX },
  { "QAttention", 1, "TUFFF|iTUF",
    "input weight bias input_scale weight_scale mask_index input_zero_point weight_zero_point past -> "
    "output present",
    infer_quantized_attention, DS_FAMILY_LAYER, route_attention, DS_TRAIT_SOFTMAX,
    N_ ("Projects tokens to queries, keys and values, and attends with several heads."), "unidirectional=0",
    .cost = cost_self_attention },
  { "QOrderedAttention", 1, "T|.*",
    "input scale_input scale_Q_gemm scale_K_gemm scale_V_gemm Q_weight K_weight V_weight scale_Q_weight "
    "scale_K_weight scale_V_weight Q_bias K_bias V_bias scale_QKT_gemm scale_QKT_softmax "
    "scale_values_gemm mask_index past attention_bias -> output",
    infer_ordered_attention, DS_FAMILY_LAYER, route_attention, DS_TRAIT_SOFTMAX,
    N_ ("Projects tokens to queries, keys and values, and attends with several heads."), "unidirectional=0",
    .cost = cost_ordered_attention },
  { "QOrderedLongformerAttention", 1, "T|.*",
    "input scale_input weight scale_weight bias scale_bias scale_qkv_gemm mask global_weight "
    "scale_global_weight global_bias scale_global_gemm global scale_output -> output",
    ds_infer_like_input, DS_FAMILY_LAYER, route_attention, DS_TRAIT_SOFTMAX,
    N_ ("Attends within a sliding window, and to a few global tokens."), .cost = ds_cost_unknown },
  { "SparseAttention", 1, "F|FFFFiiiiFF",
    "query key value past_key past_value block_row_indices block_col_indices total_sequence_length "
    "key_total_sequence_lengths cos_cache sin_cache -> output present_key present_value",
    infer_sparse_attention, DS_FAMILY_LAYER, route_attention, DS_TRAIT_SOFTMAX,
    N_ ("Attends only to the blocks of tokens that a layout lists."), .cost = ds_cost_unknown },
  { NULL },
};

const DsOperatorTable ds_microsoft_attention_rules = { "com.microsoft", rows };
