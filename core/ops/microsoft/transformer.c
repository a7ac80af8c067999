/* What surrounds attention in a transformer: embeddings, position biases, padding and experts. */
#include "ops/costs.h"
#include "ops/microsoft/tables.h"
#include "ops/nn/layers.h"
#include "ops/routes.h"
#include "ops/tensor/needs.h"

/* Token ids [batch, length] give their vectors, each row's count of unmasked tokens, and the vectors before
 * normalisation. `positions` is the input that replaces the default of counting from 0, or -1. */
static void
infer_embedding (DsRule *rule, DsElem elem, int positions)
{
  DsShape ids = ds_rule_input_ranked (rule, 0, 2);
  DsShape position_table = ds_rule_input_ranked (rule, 3, 2);
  DsExpr width = ds_rule_equal (rule, ds_rule_input_ranked (rule, 2, 2).dims[1], position_table.dims[1],
                                N_ ("the widths of the word and position embeddings"));

  ds_need_shape (rule, 1, ids, N_ ("the dims of the segment ids and of the token ids"));
  ds_need_shape (rule, 7, ids, N_ ("the dims of the mask and of the token ids"));
  ds_need_indices (rule, ds_rule_input (rule, 0), ds_rule_input_ranked (rule, 2, 2).dims[0]);
  if (ds_rule_has_input (rule, positions))
    {
      DsShape given = ds_rule_input_ranked (rule, positions, 2);

      ds_rule_equal (rule, given.dims[1], ids.dims[1],
                     N_ ("the lengths of the positions and of the token ids"));
      ds_rule_broadcast_to (rule, given, ids);
      ds_need_indices (rule, ds_rule_input (rule, positions), position_table.dims[0]);
    }
  else
    ds_rule_require (rule,
                     ds_or (ds_le (ids.dims[1], position_table.dims[0]), ds_eq (ids.dims[0], ds_int (0))),
                     N_ ("each token must have a row in the position embeddings"));

  ds_rule_output (rule, 0, elem, DS_SHAPE (ids.dims[0], ids.dims[1], width));
  ds_rule_output (rule, 1, DS_ELEM_INT32, DS_SHAPE (ids.dims[0]));
  ds_rule_output (rule, 2, elem, DS_SHAPE (ids.dims[0], ids.dims[1], width));
}

static void
infer_embed_layer_normalization (DsRule *rule)
{
  infer_embedding (rule, ds_common_type (rule, 2, 3), 8);
}

static void
infer_quantized_embed_layer_normalization (DsRule *rule)
{
  infer_embedding (rule, DS_ELEM_FLOAT, -1);
}

static void
infer_torch_embedding (DsRule *rule)
{
  DsExpr width = ds_rule_input_ranked (rule, 0, 2).dims[1];

  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0),
                  ds_rule_concat_shapes (rule, ds_rule_input_shape (rule, 1), DS_SHAPE (width)));
}

/* WordConvEmbedding: the characters [words, length] give one feature for each filter. */
static void
infer_word_conv_embedding (DsRule *rule)
{
  ds_rule_output (rule, 0, ds_rule_input_type (rule, 1),
                  DS_SHAPE (ds_shape_dim (ds_rule_input_shape (rule, 0), 0),
                            ds_shape_dim (ds_rule_input_shape (rule, 1), 0)));
}

/* The positions are [batch, length], or one number from which they count. */
static void
infer_rotary_embedding (DsRule *rule)
{
  DsShape x = ds_input_of_rank (rule, 0, 3, 4);
  DsExpr length = ds_shape_dim (x, -2);

  if (ds_rule_input_shape (rule, 1).rank == 2)
    ds_need_shape (rule, 1, DS_SHAPE (ds_shape_dim (x, 0), length),
                   N_ ("the dims of position_ids and the input's batch and length"));
  else if (ds_rule_input (rule, 1)->items)
    length = ds_add (length, ds_rule_input_scalar (rule, 1, DS_UNKNOWN));
  ds_need_rotary_tables (rule, 2, ds_rule_int (rule, "is_packed_batching", 0) ? DS_UNKNOWN : length, 1);
  ds_infer_like_input (rule);
}

static void
infer_gemma_rotary_embedding (DsRule *rule)
{
  for (int i = 0; i < 2; i++)
    ds_rule_output (rule, i, ds_common_type (rule, 1, 3), ds_rule_input_ranked (rule, 1, 4));
}

/* RelativePositionBias: a table [buckets, heads] and two lengths give [1, heads, queries, keys]. */
static void
infer_relative_position_bias (DsRule *rule)
{
  DsExpr heads = ds_rule_input_ranked (rule, 0, 2).dims[1];
  DsExpr queries = ds_need_size (rule, ds_rule_input_scalar (rule, 1, DS_UNKNOWN));
  DsExpr keys = ds_need_size (rule, ds_rule_input_scalar (rule, 2, DS_UNKNOWN));

  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0), DS_SHAPE (ds_int (1), heads, queries, keys));
}

/* If the query has its padding removed, the token offsets tell the batch and the length. */
static void
infer_gated_relative_position_bias (DsRule *rule)
{
  DsShape tokens =
      ds_rule_has_input (rule, 6) ? ds_rule_input_ranked (rule, 6, 2) : ds_rule_input_ranked (rule, 0, 3);
  DsExpr heads = ds_count_attribute (rule, "num_heads", 0);

  ds_rule_output (rule, 0, ds_common_type (rule, 0, 1),
                  DS_SHAPE (tokens.dims[0], heads, tokens.dims[1], tokens.dims[1]));
}

/* RemovePadding: the real tokens, where each came from, where each row starts, and the longest row. */
static void
infer_remove_padding (DsRule *rule)
{
  DsShape x = ds_rule_input_ranked (rule, 0, 3);
  DsExpr tokens = ds_rule_data_dim (rule, ds_mul (x.dims[0], x.dims[1]));

  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0), DS_SHAPE (tokens, x.dims[2]));
  ds_rule_output (rule, 1, DS_ELEM_INT32, DS_SHAPE (x.dims[0], x.dims[1]));
  ds_rule_output (rule, 2, DS_ELEM_INT32, DS_SHAPE (ds_add (x.dims[0], ds_int (1))));
  ds_rule_output (rule, 3, DS_ELEM_INT32, DS_SHAPE (ds_int (1)));
}

static void
infer_restore_padding (DsRule *rule)
{
  DsExpr width = ds_rule_input_ranked (rule, 0, 2).dims[1];
  DsShape offsets = ds_rule_input_ranked (rule, 1, 2);

  ds_rule_output (rule, 0, ds_rule_input_type (rule, 0), DS_SHAPE (offsets.dims[0], offsets.dims[1], width));
}

/* Without position_ids, a token's place picks its row of the position embeddings. */
static DsRoute
route_embedding (DsStart start)
{
  if (ds_start_is (start, "position_ids"))
    return ds_stretched (start.axis);
  if (!ds_start_is (start, "input_ids segment_ids mask"))
    return DS_COMBINED;

  gboolean counts =
      !ds_operation_has (start.operation, ds_node_find_input (start.operation->node, "position_ids"));

  return (DsRoute){ start.axis == 1 && counts ? DS_ROUTE_COMBINED : DS_ROUTE_KEPT, start.axis };
}

static DsRoute
route_gated_relative_position_bias (DsStart start)
{
  return ds_operation_has (start.operation, 6) ? DS_COMBINED : ds_route_samples (start);
}

/* The router has a row for each token, so a run of rows for each sample of [batch, length, features]. */
static DsRoute
route_experts (DsStart start)
{
  if (start.operand == 1 && start.axis == 0)
    return (DsRoute){ ds_start_rank (start, 0) == 2 ? DS_ROUTE_KEPT : DS_ROUTE_CUT, 0 };
  return ds_route_last_axis (start);
}

/* Each token meets the weights of k experts. */
static void
cost_experts (const DsOperation *operation, DsCounter *counter)
{
  static const char *const names[] = { "fc1_experts_weights", "fc2_experts_weights", "fc3_experts_weights" };
  DsShape x = ds_operation_shape (operation, 0);
  DsExpr k = ds_int (MAX (ds_operation_int (operation, "k"), 1));

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      int input = ds_node_find_input (operation->node, names[i]);
      DsShape weights = ds_operation_shape (operation, input);

      if (!ds_operation_has (operation, input))
        continue;

      gint64 per_element = ds_node_count_packed (operation->node, operation->node->inputs[input],
                                                 operation->inputs[input]->elem);

      ds_count (counter, ds_shape_slice (x, 0, x.rank - 1),
                DS_SHAPE (k, ds_shape_dim (weights, 1), ds_shape_dim (weights, 2), ds_int (per_element)));
    }
}

static const DsOperator rows[] = {
  { "EmbedLayerNormalization", 1, "i|iFFFFFii",
    "input_ids segment_ids word_embedding position_embedding segment_embedding gamma beta mask "
    "position_ids -> output mask_index embedding_sum",
    infer_embed_layer_normalization, DS_FAMILY_LAYER, route_embedding, 0,
    N_ ("Adds up the embeddings of words, positions and segments, and normalises them."), "epsilon=1e-12",
    .cost = ds_cost_none },
  { "GatedRelativePositionBias", 1, "FFFFFF|i",
    "query_layer query_bias rel_pos weight bias eco_a token_offset -> output",
    infer_gated_relative_position_bias, DS_FAMILY_LAYER, route_gated_relative_position_bias, 0,
    N_ ("Scales a bias for relative positions by a gate on the query."), .cost = ds_cost_unknown },
  { "GemmaRotaryEmbedding", 1, "GFFFF", "emb q q_rot k k_rot -> output1 output2",
    infer_gemma_rotary_embedding, DS_FAMILY_LAYER, ds_route_all_samples, 0,
    N_ ("Rotates queries and keys by an angle that tells each token's position."), .cost = ds_cost_none },
  { "MoE", 1, "FFF|F*",
    "input router_probs fc1_experts_weights fc1_experts_bias fc2_experts_weights fc2_experts_bias "
    "fc3_experts_weights fc3_experts_bias -> output",
    ds_infer_like_input, DS_FAMILY_LAYER, route_experts, 0,
    N_ ("Sends each token through its best few experts, and mixes their results."),
    "activation_alpha=1 activation_beta=0 activation_type=relu k=1 normalize_routing_weights=0 "
    "swiglu_fusion=0 use_sparse_mixer=0",
    .cost = cost_experts },
  { "QEmbedLayerNormalization", 1, "i|i.*",
    "input_ids segment_ids word_embedding_quant position_embedding_quant segment_embedding gamma_quant "
    "beta_quant mask word_embedding_scale position_embedding_scale segment_embedding_scale gamma_scale "
    "beta_scale word_embedding_zero_point position_embedding_zero_point segment_embedding_zero_point "
    "gamma_zero_point beta_zero_point -> layernorm_out mask_index_out",
    infer_quantized_embed_layer_normalization, DS_FAMILY_LAYER, route_embedding, 0,
    N_ ("Adds up the embeddings of words, positions and segments, and normalises them."), "epsilon=1e-12",
    .cost = ds_cost_none },
  { "QMoE", 1, "FF|.*",
    "input router_probs fc1_experts_weights fc1_scales fc1_experts_bias fc2_experts_weights fc2_scales "
    "fc2_experts_bias fc3_experts_weights fc3_scales fc3_experts_bias fc1_zero_points fc2_zero_points "
    "fc3_zero_points -> output",
    ds_infer_like_input, DS_FAMILY_LAYER, route_experts, DS_TRAIT_PACKS,
    N_ ("Sends each token through its best few experts, and mixes their results."),
    "activation_alpha=1 activation_beta=0 activation_type=relu expert_weight_bits=4 k=1 "
    "normalize_routing_weights=0 swiglu_fusion=0 use_sparse_mixer=0",
    .cost = cost_experts },
  { "RelativePositionBias", 1, "Fll", "bias_table query_length key_length -> output",
    infer_relative_position_bias, DS_FAMILY_LAYER, ds_route_combined, 0,
    N_ ("Looks up a bias for the distance from each query to each key."), "is_bidirectional=0",
    .cost = ds_cost_none },
  { "RemovePadding", 1, "Fi",
    "input sequence_token_count -> output token_offset cumulated_seq_len max_seq_len", infer_remove_padding,
    DS_FAMILY_SHAPE, .summary = N_ ("Packs the real tokens of a batch into one list."),
    .unrouted = DS_PACKED_TOKENS },
  { "RestorePadding", 1, "Fi", "input token_offset -> output", infer_restore_padding, DS_FAMILY_SHAPE,
    .summary = N_ ("Spreads a list of tokens back over a padded batch."), .unrouted = DS_PACKED_TOKENS },
  { "RotaryEmbedding", 1, "FlFF", "input position_ids cos_cache sin_cache -> output", infer_rotary_embedding,
    DS_FAMILY_LAYER, ds_route_rotary_embedding, 0,
    N_ ("Rotates pairs of features by an angle that tells each token's position."), .cost = ds_cost_none },
  { "ShardedMoE", 1, "FFF|F*",
    "input router_probs fc1_experts_weights fc1_experts_bias fc2_experts_weights fc2_experts_bias "
    "fc3_experts_weights fc3_experts_bias -> output",
    ds_infer_like_input, DS_FAMILY_LAYER, route_experts, DS_TRAIT_UNLISTED,
    N_ ("Sends each token through its best few experts, and mixes their results."), .cost = cost_experts },
  { "TorchEmbedding", 1, "Tl|lb", "weight indices padding_idx scale_grad_by_freq -> Y", infer_torch_embedding,
    DS_FAMILY_LAYER, .twin = "Gather(weight indices)",
    .summary = N_ ("Looks up a row of a table for each index."), .cost = ds_cost_none },
  { "WordConvEmbedding", 1, "iFFF", "Sequence W B C -> Y", infer_word_conv_embedding, DS_FAMILY_LAYER,
    ds_route_samples, 0, N_ ("Makes a vector for each word, by convolving the embeddings of its characters."),
    .cost = ds_cost_unknown },
  { NULL },
};

const DsOperatorTable ds_microsoft_transformer_rules = { "com.microsoft", rows };
