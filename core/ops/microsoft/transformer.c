/* What surrounds attention in a transformer: embeddings, position biases, padding and experts. */
#include "ops/microsoft/tables.h"
#include "ops/nn/needs.h"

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
  if (!ds_rule_has_input (rule, positions))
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

static const DsOperator rows[] = {
  { "EmbedLayerNormalization", 1, "i|iFFFFFii", NULL, infer_embed_layer_normalization, DS_FAMILY_LAYER },
  { "GatedRelativePositionBias", 1, "FFFFFF|i", NULL, infer_gated_relative_position_bias, DS_FAMILY_LAYER },
  { "GemmaRotaryEmbedding", 1, "GFFFF", NULL, infer_gemma_rotary_embedding, DS_FAMILY_LAYER },
  { "MoE", 1, "FFF|F*", NULL, ds_infer_like_input, DS_FAMILY_LAYER },
  { "QEmbedLayerNormalization", 1, "i|i.*", NULL, infer_quantized_embed_layer_normalization,
    DS_FAMILY_LAYER },
  { "QMoE", 1, "FF|.*", NULL, ds_infer_like_input, DS_FAMILY_LAYER },
  { "RelativePositionBias", 1, "Fll", NULL, infer_relative_position_bias, DS_FAMILY_LAYER },
  { "RemovePadding", 1, "Fi", NULL, infer_remove_padding, DS_FAMILY_SHAPE },
  { "RestorePadding", 1, "Fi", NULL, infer_restore_padding, DS_FAMILY_SHAPE },
  { "RotaryEmbedding", 1, "FlFF", NULL, ds_infer_like_input, DS_FAMILY_LAYER },
  { "ShardedMoE", 1, "FFF|F*", NULL, ds_infer_like_input, DS_FAMILY_LAYER },
  { "TorchEmbedding", 1, "Tl|lb", NULL, infer_torch_embedding, DS_FAMILY_LAYER },
  { "WordConvEmbedding", 1, "iFFF", NULL, infer_word_conv_embedding, DS_FAMILY_LAYER },
  { NULL },
};

const DsOperatorTable ds_microsoft_transformer_rules = { "com.microsoft", rows };
