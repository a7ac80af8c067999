/* Where each axis of an operator's inputs goes. An operator that is not listed here may do anything, so no
 * samples may pass through it. */
#include "rewrite/dynamic/routes-private.h"

static const DsRoute picked = { DS_ROUTE_PICKED, -1 };
static const DsRoute ignored = { DS_ROUTE_IGNORED, -1 };

static int
count_from_zero (gint64 axis, int rank)
{
  return (int) CLAMP (axis < 0 ? axis + rank : axis, -1, rank);
}

static int
get_axis (Start start, gint64 fallback)
{
  return count_from_zero (ds_node_int (start.node, "axis", fallback), get_rank (start, 0));
}

static gboolean
has_bit (guint64 bits, int index)
{
  return index >= 0 && index < 64 && (bits >> index & 1) != 0;
}

/* For operators that keep the rank of their first input, and work along the axes where `is_special`. */
static DsRoute
along (Start start, gboolean is_special, DsRouteKind kind)
{
  return start.input > 0 ? combined : (DsRoute){ is_special ? kind : DS_ROUTE_KEPT, start.axis };
}

static DsRoute
route_ignored (Start start)
{
  return ignored;
}

static DsRoute
route_first (Start start)
{
  return along (start, FALSE, DS_ROUTE_KEPT);
}

static DsRoute
route_cast_like (Start start)
{
  return start.input == 0 ? kept (start.axis) : ignored;
}

static DsRoute
route_broadcast (Start start)
{
  int rank = 0;

  for (guint i = 0; i < start.node->n_inputs; i++)
    rank = MAX (rank, get_rank (start, i));
  return (DsRoute){ DS_ROUTE_BROADCAST, start.axis + rank - start.rank };
}

/* The first input gives the output its shape, and the others stretch to that. */
static DsRoute
route_onto_first (Start start)
{
  return start.input == 0 ? kept (start.axis) : route_broadcast (start);
}

static DsRoute
route_skip_normalization (Start start)
{
  return start.axis == start.rank - 1 ? combined : route_onto_first (start);
}

static DsRoute
route_one_axis (Start start)
{
  return along (start, start.axis == get_axis (start, -1), DS_ROUTE_COMBINED);
}

static DsRoute
route_last_axes (Start start)
{
  return along (start, start.axis >= get_axis (start, -1), DS_ROUTE_COMBINED);
}

static DsRoute
route_softmax (Start start)
{
  return start.node->opset >= 13 ? route_one_axis (start)
                                 : along (start, start.axis >= get_axis (start, 1), DS_ROUTE_COMBINED);
}

static DsRoute
route_last_axis (Start start)
{
  return along (start, start.axis == start.rank - 1, DS_ROUTE_COMBINED);
}

static DsRoute
route_matrices (Start start)
{
  return along (start, start.axis >= start.rank - 2, DS_ROUTE_COMBINED);
}

static DsRoute
route_mean_variance (Start start)
{
  guint64 axes;

  if (!ds_visit_axes (start.visit, "axes", 1, start.rank, &axes))
    axes = ~G_GUINT64_CONSTANT (2);
  return along (start, has_bit (axes, start.axis), DS_ROUTE_COMBINED);
}

static DsRoute
route_cumulative (Start start)
{
  guint64 axes;

  ds_visit_axes (start.visit, "axes", 1, start.rank, &axes);
  return along (start, has_bit (axes, start.axis), DS_ROUTE_COMBINED);
}

static DsRoute
route_batch_first (Start start)
{
  return along (start, start.axis > 0 || ds_node_int (start.node, "training_mode", 0) != 0,
                DS_ROUTE_COMBINED);
}

static DsRoute
route_all_batch_first (Start start)
{
  if (start.axis > 0)
    return combined;
  return (DsRoute){ start.input == 0 ? DS_ROUTE_KEPT : DS_ROUTE_BESIDE, 0 };
}

static DsRoute
remove_axes (Start start, guint64 axes, gboolean keep_dims)
{
  int to = start.axis;

  for (int axis = 0; axis < start.axis && !keep_dims; axis++)
    to -= has_bit (axes, axis);
  return start.input > 0 || has_bit (axes, start.axis) ? combined : kept (to);
}

static DsRoute
route_reduce (Start start)
{
  guint64 axes;

  if (!ds_visit_axes (start.visit, "axes", 1, start.rank, &axes))
    axes = ds_node_int (start.node, "noop_with_empty_axes", 0) != 0 ? 0 : G_MAXUINT64;
  return remove_axes (start, axes, ds_node_int (start.node, "keepdims", 1) != 0);
}

static DsRoute
route_arg_reduce (Start start)
{
  int axis = get_axis (start, 0);
  guint64 axes = axis >= 0 && axis < DS_MAX_RANK ? G_GUINT64_CONSTANT (1) << axis : 0;

  return remove_axes (start, axes, ds_node_int (start.node, "keepdims", 1) != 0);
}

static DsRoute
route_squeeze (Start start)
{
  DsShape shape = ds_visit_shape (start.visit, 0);
  guint64 axes;

  if (!ds_visit_axes (start.visit, "axes", 1, start.rank, &axes))
    for (int axis = 0; axis < shape.rank; axis++)
      axes |= (guint64) ds_is (shape.dims[axis], 1) << axis;
  return remove_axes (start, axes, FALSE);
}

static DsRoute
route_unsqueeze (Start start)
{
  const Onnx__AttributeProto *attribute = ds_node_find_attribute (start.node, "axes");
  gint64 added = attribute != NULL ? (gint64) attribute->n_ints : ds_visit_items (start.visit, 1).length;
  guint64 axes;

  if (start.input > 0 || added < 0 || start.rank + added > DS_MAX_RANK)
    return combined;
  ds_visit_axes (start.visit, "axes", 1, start.rank + (int) added, &axes);
  for (int to = 0, axis = 0; to < start.rank + added; to++)
    if (!has_bit (axes, to) && axis++ == start.axis)
      return kept (to);
  return combined;
}

static DsRoute
route_flatten (Start start)
{
  return (DsRoute){ DS_ROUTE_MERGED, start.axis >= get_axis (start, 1) };
}

static DsRoute
route_transpose (Start start)
{
  const Onnx__AttributeProto *perm = ds_node_find_attribute (start.node, "perm");

  for (gsize to = 0; perm != NULL && to < perm->n_ints; to++)
    if (perm->ints[to] == start.axis)
      return kept ((int) to);
  return kept (start.rank - 1 - start.axis);
}

static DsRoute
route_concat (Start start)
{
  return (DsRoute){ start.axis == count_from_zero (ds_node_int (start.node, "axis", 1), start.rank)
                        ? DS_ROUTE_CUT
                        : DS_ROUTE_KEPT,
                    start.axis };
}

static DsRoute
route_split (Start start)
{
  return along (start, start.axis == get_axis (start, 0), DS_ROUTE_CUT);
}

static DsRoute
route_split_to_sequence (Start start)
{
  return start.axis == get_axis (start, 0) ? picked : ignored;
}

static DsRoute
route_slice (Start start)
{
  int item = ds_visit_find_item (start.visit, start.axis);
  gboolean has_steps = start.node->n_inputs > 4 && start.node->inputs[4] != NULL;

  if (item >= 0 && has_steps && !ds_is (ds_list_item (ds_visit_items (start.visit, 4), item), 1))
    return along (start, TRUE, DS_ROUTE_PICKED);
  return along (start,
                item >= 0
                    || (start.node->opset >= 10 && ds_visit_items (start.visit, 3).length < 0
                        && start.node->n_inputs > 3 && start.node->inputs[3] != NULL),
                DS_ROUTE_CUT);
}

static DsRoute
route_tile (Start start)
{
  return along (start, !ds_is (ds_list_item (ds_visit_items (start.visit, 1), start.axis), 1), DS_ROUTE_CUT);
}

static DsRoute
route_expand (Start start)
{
  DsExpr length = ds_shape_dim (ds_visit_shape (start.visit, 1), 0);

  if (start.input > 0 || !ds_is_int (length))
    return combined;
  return kept (start.axis + (int) CLAMP (length.constant - start.rank, 0, DS_MAX_RANK));
}

static DsRoute
route_resize (Start start)
{
  return along (start, TRUE, DS_ROUTE_RESIZED);
}

static DsRoute
route_gather (Start start)
{
  int axis =
      count_from_zero (ds_node_int (start.node, "gather_axis", get_axis (start, 0)), get_rank (start, 0));

  if (start.input == 1)
    return kept (axis + start.axis);
  if (start.input == 0 && start.axis == axis && start.visit->gathers_by_sample)
    return ignored;
  if (start.input > 1 || start.axis == axis || get_rank (start, 1) < 0)
    return picked;
  return kept (start.axis < axis ? start.axis : start.axis + get_rank (start, 1) - 1);
}

/* GatherElements and ScatterElements. The indices set the size of the result, and the data may be larger. */
static DsRoute
route_elements (Start start)
{
  gboolean is_gathered = start.input > 0 && ds_node_is (start.node, "GatherElements");

  return start.axis == get_axis (start, 0) && !is_gathered ? picked : kept (start.axis);
}

/* The patch that makes an axis of the indices count along an axis of the data; either may be -1 for any. */
static const DsPatch *
find_counter (Start start, int axis, int coordinate)
{
  for (const GSList *link = start.visit->patches; link != NULL; link = link->next)
    {
      const DsPatch *patch = link->data;

      if (patch->kind == DS_CHANGE_INDEX && (patch->axis == axis || patch->coordinate == coordinate))
        return patch;
    }
  return NULL;
}

/* The leading axes of the indices hold lists of coordinates, which stand for leading axes of the data. */
static DsRoute
route_indexed (Start start)
{
  DsExpr depth = ds_shape_dim (ds_visit_shape (start.visit, 1), -1);
  gint64 n_shared = CLAMP (ds_node_int (start.node, "batch_dims", 0), 0, DS_MAX_RANK);
  int n_lists = get_rank (start, 1) - 1;
  gboolean is_gather = ds_node_is (start.node, "GatherND");

  if (start.axis < n_shared || (is_gather && start.input == 1 && start.axis < n_lists))
    return kept (start.axis);
  if (!ds_is_int (depth) || depth.constant > DS_MAX_RANK || (start.input == 1 && start.axis == n_lists))
    return picked;

  int n_indexed = (int) (n_shared + depth.constant);

  if (start.input == 0 && start.axis >= n_indexed)
    return kept (is_gather ? start.axis - n_indexed + n_lists : start.axis);
  if (start.input > 0 && start.axis >= n_lists)
    return kept (start.axis - n_lists + n_indexed);

  const DsPatch *counter =
      start.input == 0 ? find_counter (start, -1, start.axis) : find_counter (start, start.axis, -1);

  if (counter != NULL)
    return kept (is_gather ? counter->axis : counter->coordinate);

  /* Indices that are as long as the data are taken to list all its places. */
  return start.axis < MIN (n_lists, n_indexed)
                 && ds_same (ds_shape_dim (ds_visit_shape (start.visit, 0), start.axis),
                             ds_shape_dim (ds_visit_shape (start.visit, 1), start.axis))
             ? kept (start.axis)
             : picked;
}

/* The inputs are ids, segments, five tables, the mask and positions. */
static DsRoute
route_embedding (Start start)
{
  if (start.input == 8)
    return (DsRoute){ DS_ROUTE_BROADCAST, start.axis };
  return start.input < 2 || start.input == 7 ? kept (start.axis) : combined;
}

static DsRoute
route_grid_sample (Start start)
{
  if (start.axis == 0 || (start.input == 0 && start.axis == 1))
    return kept (start.axis);
  return start.input == 0 || start.axis == start.rank - 1 ? combined : kept (start.axis + 1);
}

static DsRoute
route_joined_features (Start start)
{
  return start.axis == 0 && start.rank > 1 ? kept (0) : combined;
}

static DsRoute
route_reverse_sequence (Start start)
{
  int batch_axis = (int) CLAMP (ds_node_int (start.node, "batch_axis", 1), 0, 1);

  return start.input > 0 ? kept (batch_axis) : along (start, start.axis == 1 - batch_axis, DS_ROUTE_COMBINED);
}

static DsRoute
route_one_hot (Start start)
{
  int axis = count_from_zero (ds_node_int (start.node, "axis", -1), start.rank + 1);

  return start.input > 0 ? combined : kept (start.axis + (start.axis >= axis));
}

/* The inputs are X, W, R, B, sequence_lens, initial_h and initial_c. */
static DsRoute
route_recurrent (Start start)
{
  gboolean is_batch_first = ds_node_int (start.node, "layout", 0) != 0;
  gboolean has_batch = start.input == 0 || (start.input >= 4 && start.input <= 6);
  int batch_axis = is_batch_first || start.input == 4 ? 0 : 1;

  return has_batch && start.axis == batch_axis ? kept (is_batch_first ? 0 : 2) : combined;
}

static DsRoute
route_scan (Start start)
{
  const Onnx__AttributeProto *axes = ds_node_find_attribute (start.node, "scan_input_axes");
  gint64 n_scanned = CLAMP (ds_node_int (start.node, "num_scan_inputs", 0), 0, start.node->n_inputs);
  gint64 scanned = start.input + n_scanned - start.node->n_inputs;

  if (scanned < 0)
    return ignored;

  gint64 axis = axes != NULL && scanned < (gint64) axes->n_ints ? axes->ints[scanned] : start.node->opset < 9;

  return start.axis == count_from_zero (axis, start.rank) ? combined : ignored;
}

typedef struct
{
  DsRoute (*route) (Start start);
  const char *ops; /* of any domain that has rules */
} Family;

static const Family families[] = {
  { route_ignored, "Shape Size If Loop SequenceMap SequenceConstruct SequenceInsert Optional Reshape "
                   "OptionalGetElement OptionalHasElement ZipMap" },
  { route_first,
    "Abs Acos Acosh Asin Asinh Atan Atanh Bernoulli Binarizer BitwiseNot Cast Ceil Celu Clip Cos "
    "Cosh DequantizeLinear Dropout DynamicQuantizeLinear Elu Erf Exp Floor Gelu HardSigmoid "
    "HardSwish Identity IsInf IsNaN LabelEncoder CategoryMapper LeakyRelu Log Mish Neg Not "
    "QLinearLeakyRelu QLinearSigmoid QuantizeLinear QuickGelu RandomNormalLike "
    "RandomUniformLike Reciprocal Relu Round Selu Shrink Sigmoid Sign Sin Sinh Softplus Softsign "
    "Affine ImageScaler OneHotEncoder RegexFullMatch Scale Sqrt Swish Tan Tanh ThresholdedRelu "
    "BitCast MemcpyFromHost MemcpyToHost ParametricSoftplus ScaledTanh" },
  { route_cast_like, "CastLike" },
  { route_broadcast,
    "Add And BitShift BitwiseAnd BitwiseOr BitwiseXor Div Equal Greater GreaterOrEqual Less "
    "LessOrEqual Max Mean Min Mod Mul MulInteger Or Pow PRelu QLinearAdd QLinearMul QLinearWhere "
    "StringConcat Sub Sum Where Xor" },
  { route_onto_first, "BiasAdd BiasDropout BiasGelu FastGelu" },
  { route_skip_normalization, "SkipLayerNormalization SkipSimplifiedLayerNormalization" },
  { route_one_axis, "LpNormalization QLinearSoftmax TopK" },
  { route_last_axes, "LayerNormalization RMSNormalization SimplifiedLayerNormalization" },
  { route_softmax, "Hardmax LogSoftmax Softmax" },
  { route_last_axis,
    "ArrayFeatureExtractor BiasSplitGelu GemmFastGelu DynamicQuantizeMatMul MatMulBnb4 MatMulNBits MoE QMoE" },
  { route_matrices, "Det Inverse Trilu" },
  { route_mean_variance, "MeanVarianceNormalization" },
  { route_cumulative, "CumProd CumSum" },
  { route_batch_first,
    "AveragePool BatchNormalization Col2Im Conv ConvInteger ConvTranspose DepthToSpace FusedConv "
    "GlobalAveragePool GlobalLpPool GlobalMaxPool GroupNorm GroupNormalization Imputer InstanceNormalization "
    "LinearClassifier LinearRegressor LpPool LRN MaxPool NhwcConv NhwcMaxPool Normalizer QLinearAveragePool "
    "DFT NhwcFusedConv QLinearConv QLinearGlobalAveragePool Scaler SpaceToDepth STFT SVMClassifier SVMRegressor TreeEnsemble "
    "TreeEnsembleClassifier TreeEnsembleRegressor Crop Multinomial ReorderInput ReorderOutput" },
  { route_all_batch_first,
    "AffineGrid Attention DeformConv MaxUnpool "
    "GroupQueryAttention MultiHeadAttention QAttention RotaryEmbedding SkipGroupNorm" },
  { route_reduce, "ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd "
                  "ReduceSum ReduceSumSquare ReduceSumInteger QLinearReduceMean" },
  { route_arg_reduce, "ArgMax ArgMin" },
  { route_squeeze, "Squeeze" },
  { route_unsqueeze, "Unsqueeze" },
  { route_flatten, "Flatten" },
  { route_transpose, "Transpose" },
  { route_concat, "Concat QLinearConcat" },
  { route_split, "Split" },
  { route_split_to_sequence, "SplitToSequence" },
  { route_slice, "Slice" },
  { route_tile, "Tile" },
  { route_expand, "Expand" },
  { route_resize, "Pad Resize Upsample" },
  { route_gather, "Gather GatherBlockQuantized" },
  { route_elements, "GatherElements Scatter ScatterElements" },
  { route_indexed, "GatherND ScatterND" },
  { route_embedding, "EmbedLayerNormalization" },
  { route_grid_sample, "GridSample" },
  { route_joined_features, "FeatureVectorizer" },
  { route_reverse_sequence, "ReverseSequence" },
  { route_one_hot, "OneHot" },
  { ds_route_matmul,
    "FusedMatMul FusedMatMulActivation MatMul MatMulInteger MatMulInteger16 MatMulIntegerToFloat "
    "QLinearMatMul TransposeMatMul" },
  { ds_route_gemm, "FusedGemm Gemm GemmFloat8 QGemm" },
  { ds_route_einsum, "Einsum" },
  { route_recurrent, "DynamicQuantizeLSTM GRU LSTM RNN" },
  { route_scan, "Scan" },
};

static gpointer
index_families (gpointer unused)
{
  GHashTable *index = g_hash_table_new (g_str_hash, g_str_equal);

  for (gsize i = 0; i < G_N_ELEMENTS (families); i++)
    {
      g_auto (GStrv) ops = g_strsplit (families[i].ops, " ", -1);

      for (guint k = 0; ops[k] != NULL; k++)
        g_hash_table_insert (index, (gpointer) g_intern_string (ops[k]), (gpointer) &families[i]);
    }
  return index;
}

static const Family *
find_family (const DsNode *node)
{
  static GOnce once = G_ONCE_INIT;

  return ds_node_has_rule (node) ? g_hash_table_lookup (g_once (&once, index_families, NULL), node->op)
                                 : NULL;
}

gboolean
ds_node_aligns_inputs (const DsNode *node)
{
  const Family *family = find_family (node);

  return family != NULL
         && (family->route == route_broadcast || family->route == route_concat
             || family->route == route_skip_normalization
             || (family->route == ds_route_matmul && ds_node_int (node, "transBatchA", 0) == 0
                 && ds_node_int (node, "transBatchB", 0) == 0));
}

DsRoute
ds_route (const DsVisit *visit, guint input, int axis)
{
  const DsNode *node = visit->node;
  const Family *family = find_family (node);

  if (node->n_subgraphs == 1 && node->subgraphs[0]->function != NULL)
    return ignored;
  if (family == NULL)
    return (DsRoute){ DS_ROUTE_UNKNOWN, -1 };

  DsRoute route = family->route ((Start){ visit, node, input, axis, ds_visit_shape (visit, input).rank });

  return route.to >= DS_MAX_RANK || (route.to < 0 && ds_route_is_tie (route)) ? combined : route;
}
