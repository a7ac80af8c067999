/* The names that the specification gives to inputs, and the attributes that people look for. */
#include "operands.h"

static const struct
{
  const char *ops;
  const char *inputs;
} signatures[] = {
  { "Add Sub Mul Div Pow Mod MatMul Gemm Equal Less Greater LessOrEqual GreaterOrEqual And Or Xor Min Max",
    "A B C" },
  { "Conv ConvTranspose FusedConv", "X W B" },
  { "Reshape Expand", "data shape" },
  { "ConstantOfShape", "shape" },
  { "Gather GatherElements GatherND ScatterElements ScatterND", "data indices updates" },
  { "Slice", "data starts ends axes steps" },
  { "Squeeze Unsqueeze ReduceMean ReduceSum ReduceMax ReduceMin ReduceProd ReduceL2", "data axes" },
  { "Split SplitToSequence", "input split" },
  { "Pad", "data pads value axes" },
  { "Resize", "X roi scales sizes" },
  { "Upsample", "X scales" },
  { "Tile", "input repeats" },
  { "Range", "start limit delta" },
  { "Clip", "input min max" },
  { "Where", "condition X Y" },
  { "TopK", "X K" },
  { "CumSum", "x axis" },
  { "Trilu", "input k" },
  { "PRelu", "X slope" },
  { "BatchNormalization InstanceNormalization LayerNormalization GroupNormalization RMSNormalization",
    "X scale B mean var" },
  { "SkipLayerNormalization", "input skip gamma beta bias" },
  { "QuantizeLinear DequantizeLinear", "x scale zero_point" },
  { "LSTM GRU RNN", "X W R B sequence_lens initial_h initial_c P" },
  { "NonMaxSuppression", "boxes scores max_boxes iou_threshold score_threshold" },
  { "SkipSimplifiedLayerNormalization", "input skip gamma bias" },
  { "SimplifiedLayerNormalization", "X scale" },
  { "EmbedLayerNormalization", "ids segment_ids words positions segments gamma beta mask" },
  { "BiasGelu FastGelu BiasSoftmax", "X bias" },
  { "MatMulNBits", "A B scales zero_points g_idx bias" },
  { "MatMulInteger", "A B a_zero_point b_zero_point" },
  { "ConvInteger", "x w x_zero_point w_zero_point" },
  { "QLinearConv", "x x_scale x_zero_point w w_scale w_zero_point y_scale y_zero_point B" },
  { "QLinearMatMul QLinearAdd QLinearMul",
    "a a_scale a_zero_point b b_scale b_zero_point y_scale y_zero_point" },
  { "GroupQueryAttention", "query key value past_key past_value seqlens_k total_length cos_cache sin_cache" },
  { "MultiHeadAttention", "query key value bias" },
  { "Attention", "Q K V attn_mask past_key past_value" },
  { "QAttention", "input weights bias" },
  { "Dropout", "data ratio training_mode" },
  { "OneHot", "indices depth values" },
  { "Loop", "M cond" },
  { "If", "cond" },
};

static gboolean
has_word (const char *words, const char *word)
{
  gsize length = strlen (word);

  for (const char *at = words; *at != '\0'; at += strspn (at, " "))
    {
      gsize here = strcspn (at, " ");

      if (here == length && strncmp (at, word, length) == 0)
        return TRUE;
      at += here;
    }
  return FALSE;
}

char *
ds_operand_get_name (const DsNode *node, guint index)
{
  guint count;

  ds_node_get_inputs (node, &count);

  /* Resize had no `roi` at first. */
  const char *op = ds_node_get_op (node);
  if (count == 2 && g_str_equal (op, "Resize"))
    op = "Upsample";

  /* ONNX Runtime's own Attention takes weights, where the standard one takes queries, keys and values. */
  if (*ds_node_get_domain (node) != '\0' && g_str_equal (op, "Attention"))
    op = "QAttention";

  for (gsize i = 0; i < G_N_ELEMENTS (signatures); i++)
    if (has_word (signatures[i].ops, op))
      {
        g_auto (GStrv) names = g_strsplit (signatures[i].inputs, " ", -1);

        if (index < g_strv_length (names))
          return g_strdup (names[index]);
      }
  return g_strdup_printf ("#%u", index);
}

/* Whether `value` is the one digit, or a list of nothing else. */
static gboolean
is_all (const char *value, char digit)
{
  for (const char *c = value; *c != '\0'; c++)
    if (g_ascii_isalnum (*c) && (*c != digit || g_ascii_isalnum (c[1])))
      return FALSE;
  return TRUE;
}

gboolean
ds_attribute_matters (const DsNode *node, const char *name, const char *value)
{
  if (has_word ("strides dilations group", name))
    return !is_all (value, '1');
  if (has_word ("pads ceil_mode transA transB", name))
    return !is_all (value, '0');
  if (g_str_equal (name, "auto_pad"))
    return strstr (value, "NOTSET") == NULL;

  /* A convolution's weight shows its kernel. */
  if (g_str_equal (name, "kernel_shape"))
    return ds_node_get_family (node) != DS_FAMILY_LAYER;

  return has_word ("axis axes perm split starts ends mode equation blocksize direction hidden_size num_heads "
                   "q_num_heads kv_num_heads num_groups bits activation",
                   name)
         || (*ds_node_get_domain (node) != '\0' && ds_node_get_family (node) == DS_FAMILY_OTHER);
}
