/* Kernels that add up or compare many elements. They work in doubles, so integers must stay exact there. */
#include "rewrite/simplify/kernels.h"

#include <math.h>

#define LARGEST_EXACT 0x1p53

enum
{
  MOST_PRODUCTS = 1 << 26, /* for one node */
  FIRST_OPSET_WITH_SOFTMAX_ON_ONE_AXIS = 13,
};

typedef enum
{
  SUM,
  MEAN,
  PRODUCT,
  LEAST,
  MOST,
  SUM_OF_SQUARES,
  LENGTH,
  SUM_OF_MAGNITUDES,
  FIRST_LEAST,
  FIRST_MOST,
} Reduction;

static gboolean
store (DsBlock *block, gint64 index, double real)
{
  double limit = MIN (LARGEST_EXACT, ldexp (1, ds_elem_bits (block->elem) - 1));

  if (ds_elem_is_float (block->elem))
    ds_block_set (block, index, (DsNumber){ .real = real });
  else if (fabs (real) < limit && real == trunc (real))
    ds_block_set (block, index, (DsNumber){ .integer = (gint64) real });
  else
    return FALSE;
  return !isnan (real);
}

/* NAN for an integer that is not exact. */
static double
fetch (const DsBlock *block, gint64 index)
{
  double real = ds_block_get_real (block, index);

  return ds_elem_is_float (block->elem) || fabs (real) < LARGEST_EXACT / DS_MAX_BLOCK_BYTES ? real : NAN;
}

static double
reduce_run (Reduction reduction, const DsBlock *block, gint64 start, gint64 length)
{
  double total = reduction == PRODUCT ? 1 : 0, best = fetch (block, start);
  gint64 best_place = 0;

  for (gint64 i = 0; i < length; i++)
    {
      double x = fetch (block, start + i);

      if (isnan (x))
        return x;
      if (reduction == LEAST || reduction == FIRST_LEAST ? x < best : x > best)
        {
          best = x;
          best_place = i;
        }
      if (reduction == PRODUCT)
        total *= x;
      else
        total += reduction == SUM_OF_SQUARES || reduction == LENGTH ? x * x
                 : reduction == SUM_OF_MAGNITUDES                   ? fabs (x)
                                                                    : x;
    }
  if (reduction == LEAST || reduction == MOST)
    return best;
  if (reduction == FIRST_LEAST || reduction == FIRST_MOST)
    return (double) best_place;
  return reduction == MEAN ? total / (double) length : reduction == LENGTH ? sqrt (total) : total;
}

/* Moves the reduced axes to the end, so that each result comes from one run. */
static gboolean
reduce (const DsKernelCall *call, DsList list)
{
  const DsBlock *data = &call->inputs[0];
  gboolean is_reduced[DS_MAX_RANK] = { 0 };
  int axes[DS_MAX_RANK], n_placed = 0;
  gint64 dims[DS_MAX_RANK];
  g_auto (DsBlock) sorted = { 0 };

  for (int i = 0; i < list.length; i++)
    {
      int axis = ds_axis_normalize (list.items[i].constant, data->rank);

      if (axis < 0)
        return FALSE;
      is_reduced[axis] = TRUE;
    }
  for (gboolean wanted = FALSE; wanted <= TRUE; wanted++)
    for (int axis = 0; axis < data->rank; axis++)
      if (is_reduced[axis] == wanted)
        {
          dims[n_placed] = data->dims[axis];
          axes[n_placed++] = axis;
        }
  if (data->count == 0 || !ds_block_init (&sorted, data->elem, data->rank, dims)
      || !ds_block_map (&sorted, data, axes, NULL, NULL))
    return FALSE;

  gint64 length = data->count / call->output->count;

  for (gint64 i = 0; i < call->output->count; i++)
    if (!store (call->output, i, reduce_run (call->kernel->variant, &sorted, i * length, length)))
      return FALSE;
  return TRUE;
}

static gboolean
run_reduction (const DsKernelCall *call)
{
  DsList axes = ds_kernel_list (call, "axes", 1);

  return (axes.length > 0 || ds_attribute_int (call->node, "noop_with_empty_axes", 0) == 0)
         && reduce (call, axes);
}

static gboolean
run_search (const DsKernelCall *call)
{
  DsExpr axis = ds_int (ds_attribute_int (call->node, "axis", 0));

  return ds_attribute_int (call->node, "select_last_index", 0) == 0 && reduce (call, (DsList){ 1, &axis });
}

/* Each partial sum is rounded to the type, as a runtime has it. */
static gboolean
run_cumulative_sum (const DsKernelCall *call)
{
  const DsBlock *data = &call->inputs[0];
  DsList list = ds_kernel_list (call, "axis", 1);
  int axis = list.length == 1 ? ds_axis_normalize (list.items[0].constant, data->rank) : -1;
  gboolean is_exclusive = ds_attribute_int (call->node, "exclusive", 0) != 0;
  gboolean is_reversed = ds_attribute_int (call->node, "reverse", 0) != 0;
  gint64 stride = ds_block_count (data, axis + 1, data->rank);

  for (gint64 k = 0; k < data->count && axis >= 0; k++)
    {
      gint64 i = is_reversed ? data->count - 1 - k : k, previous = is_reversed ? i + stride : i - stride;
      double sum = is_exclusive ? 0 : fetch (data, i);

      if (k / stride % data->dims[axis] > 0)
        sum += fetch (call->output, previous) + (is_exclusive ? fetch (data, previous) : 0);
      if (!store (call->output, i, sum))
        return FALSE;
    }
  return axis >= 0;
}

/* The two stacks of matrices must be equally high, or one of them a single matrix. */
static gboolean
run_matrix_product (const DsKernelCall *call)
{
  const DsBlock *a = &call->inputs[0], *b = &call->inputs[1];
  DsBlock *output = call->output;

  if (a->rank < 2 || b->rank < 2 || a->count == 0 || b->count == 0)
    return FALSE;

  gint64 n_rows = a->dims[a->rank - 2], inner = a->dims[a->rank - 1], n_columns = b->dims[b->rank - 1];
  gint64 height = output->count / (n_rows * n_columns);
  gint64 a_height = a->count / (n_rows * inner), b_height = b->count / (inner * n_columns);

  if ((a_height != 1 && a_height != height) || (b_height != 1 && b_height != height)
      || output->count * inner > MOST_PRODUCTS)
    return FALSE;
  for (gint64 i = 0; i < output->count; i++)
    {
      gint64 row = i / n_columns % (a_height * n_rows);
      gint64 column = i / (n_rows * n_columns) % b_height * inner * n_columns + i % n_columns;
      double sum = 0;

      for (gint64 k = 0; k < inner; k++)
        sum += fetch (a, row * inner + k) * fetch (b, column + k * n_columns);
      if (!store (output, i, sum))
        return FALSE;
    }
  return TRUE;
}

/* Before opset 13, it takes all axes from `axis` on as one. */
static gboolean
run_softmax (const DsKernelCall *call)
{
  const DsBlock *data = &call->inputs[0];
  gboolean is_flat = call->node->opset < FIRST_OPSET_WITH_SOFTMAX_ON_ONE_AXIS;
  int axis = ds_axis_normalize (ds_attribute_int (call->node, "axis", is_flat ? 1 : -1), data->rank);
  int end = is_flat ? data->rank : axis + 1;

  if (axis < 0 || data->count == 0)
    return axis >= 0;

  gint64 length = ds_block_count (data, axis, end), stride = ds_block_count (data, end, data->rank);

  for (gint64 run = 0; run < data->count / length; run++)
    {
      gint64 start = run / stride * length * stride + run % stride;
      double most = -INFINITY, sum = 0;

      for (gint64 i = 0; i < length; i++)
        most = fmax (most, fetch (data, start + i * stride));
      for (gint64 i = 0; i < length; i++)
        sum += exp (fetch (data, start + i * stride) - most);
      for (gint64 i = 0; i < length; i++)
        if (!store (call->output, start + i * stride, exp (fetch (data, start + i * stride) - most) / sum))
          return FALSE;
    }
  return TRUE;
}

/* The place in `block`, whose axes bear `letters`, at the present value of each letter. */
static gint64
find_place (const DsBlock *block, const char *letters, const gint64 *places)
{
  gint64 place = 0;

  for (int axis = 0; axis < block->rank; axis++)
    place = place * block->dims[axis] + places[(guchar) letters[axis]];
  return place;
}

/* Notes each letter's size, and lists those that are new. FALSE for an ellipsis, or for a size that
 * stretches. */
static gboolean
measure_letters (const DsBlock *block, const char *letters, gint64 *sizes, GString *seen)
{
  for (int axis = 0; axis < block->rank; axis++)
    {
      guchar letter = letters[axis];

      if (!g_ascii_isalpha (letter) || block->dims[axis] == 0
          || (sizes[letter] != 0 && sizes[letter] != block->dims[axis]))
        return FALSE;
      if (sizes[letter] == 0)
        g_string_append_c (seen, (char) letter);
      sizes[letter] = block->dims[axis];
    }
  return letters[block->rank] == '\0';
}

/* The terms of an equation that states its result, which comes last. */
static char **
split_equation (const DsNode *node)
{
  const Onnx__AttributeProto *equation = ds_node_find_attribute (node, "equation");
  g_autoptr (GString) text = g_string_new (NULL);

  for (gsize i = 0; equation != NULL && i < equation->s.len; i++)
    if (equation->s.data[i] != ' ')
      g_string_append_c (text, (char) equation->s.data[i]);
  return g_string_replace (text, "->", ",", 1) == 1 ? g_strsplit (text->str, ",", -1) : NULL;
}

/* The result's letters come first, so the products for each of its elements follow one another. */
static gboolean
run_einsum (const DsKernelCall *call)
{
  guint n_inputs = call->node->n_inputs;
  g_auto (GStrv) terms = split_equation (call->node);
  g_autoptr (GString) letters = g_string_new (NULL);
  gint64 sizes[G_MAXINT8 + 1] = { 0 }, places[G_MAXINT8 + 1] = { 0 };
  double n_products = 1, sum = 0;

  if (terms == NULL || g_strv_length (terms) != n_inputs + 1
      || !measure_letters (call->output, terms[n_inputs], sizes, letters))
    return FALSE;
  for (guint i = 0; i < n_inputs; i++)
    if (ds_kernel_input (call, i) == NULL || !measure_letters (&call->inputs[i], terms[i], sizes, letters))
      return FALSE;
  for (gsize i = 0; i < letters->len; i++)
    n_products *= (double) sizes[(guchar) letters->str[i]];
  if (n_products * n_inputs > MOST_PRODUCTS || n_products < (double) call->output->count)
    return FALSE;

  gint64 each = (gint64) n_products / call->output->count;

  for (gint64 k = 0; k < each * call->output->count; k++)
    {
      double product = 1;

      for (guint i = 0; i < n_inputs; i++)
        product *= fetch (&call->inputs[i], find_place (&call->inputs[i], terms[i], places));
      sum = k % each == 0 ? product : sum + product;
      if (k % each == each - 1 && !store (call->output, k / each, sum))
        return FALSE;
      for (gsize i = letters->len;
           i-- > 0 && ++places[(guchar) letters->str[i]] == sizes[(guchar) letters->str[i]];)
        places[(guchar) letters->str[i]] = 0;
    }
  return TRUE;
}

const DsKernel ds_reducing_kernels[] = {
  { "ArgMax", run_search, FIRST_MOST },
  { "ArgMin", run_search, FIRST_LEAST },
  { "CumSum", run_cumulative_sum },
  { "Einsum", run_einsum },
  { "MatMul", run_matrix_product },
  { "ReduceL1", run_reduction, SUM_OF_MAGNITUDES },
  { "ReduceL2", run_reduction, LENGTH },
  { "ReduceMax", run_reduction, MOST },
  { "ReduceMean", run_reduction, MEAN },
  { "ReduceMin", run_reduction, LEAST },
  { "ReduceProd", run_reduction, PRODUCT },
  { "ReduceSum", run_reduction, SUM },
  { "ReduceSumSquare", run_reduction, SUM_OF_SQUARES },
  { "Softmax", run_softmax },
  { NULL },
};
