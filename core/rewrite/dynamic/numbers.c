/* Numbers that equal an old size or its reciprocal: a divisor, a limit, a count of trips, the length of a
 * table. */
#include "rewrite/dynamic/rules.h"

#include "model/array.h"

#include <math.h>

enum
{
  MOST_OPERAND_VALUES = 8, /* a few sizes, such as the width and the height for each corner of a box */
  MOST_MULTIPLIED_AXES = 5,
};

/* The inputs that state a length, by their names in the specification. */
static const char *const lengths[] = { "K",       "M",           "depth", "dft_length",
                                       "ends",    "image_shape", "limit", "output_shape",
                                       "repeats", "shape",       "size",  "sizes",
                                       NULL };

/* The attributes that state a length or a number to compute with. */
static const char *const attributes[] = { "alpha", "k", "max", "min", "scale", "shape", NULL };

/* Half precision has three digits. */
static gboolean
is_near (double number, double exact, DsElem elem)
{
  return fabs (number - exact) <= fabs (exact) * (ds_elem_bits (elem) < 32 ? 4e-3 : 1e-6);
}

/* Whether some input has a dim or an item with one of the freed symbols in `size`. */
static gboolean
holds_symbol (const DsVisit *visit, DsExpr size)
{
  const DsFreed *freed = ds_find_freed (size);

  for (int input = 0; input < (int) visit->node->n_inputs; input++)
    {
      DsShape shape = ds_visit_shape (visit, input);
      DsList items = ds_visit_items (visit, input);

      for (int i = 0; i < MAX (shape.rank, items.length); i++)
        if (ds_freed_is_in (freed, ds_shape_dim (shape, i))
            || ds_freed_is_in (freed, ds_list_item (items, i)))
          return TRUE;
    }
  return FALSE;
}

static DsExpr
find_dim (const DsVisit *visit, const DsTensor *const *tensors, guint count, gint64 old)
{
  for (guint i = 0; i < count; i++)
    {
      DsShape shape = ds_value_of (visit, tensors[i])->shape;

      for (int axis = shape.rank - 1; axis >= 0; axis--)
        if (ds_is_live (shape.dims[axis]) && ds_is (ds_old (shape.dims[axis]), old))
          return ds_simplify (shape.dims[axis]);
    }
  return DS_UNKNOWN;
}

/* A live dim of what the node reads that was `old`, or DS_UNKNOWN. */
static DsExpr
find_own_size (const DsVisit *visit, gint64 old)
{
  DsExpr size = find_dim (visit, visit->node->inputs, visit->node->n_inputs, old);

  return ds_is_unknown (size) ? find_dim (visit, visit->node->captures, visit->node->n_captures, old) : size;
}

/* A live size that was `number`, or DS_UNKNOWN. A 1 tells nothing. A batch counts only as itself, and a size
 * inside the graph only where the freed axes reach. */
static DsExpr
find_size (const DsVisit *visit, double number, gboolean is_reached)
{
  if (number < 2 || number > G_MAXINT32 || number != floor (number))
    return DS_UNKNOWN;

  DsExpr own = find_own_size (visit, (gint64) number);
  DsExpr size = ds_is_unknown (own) ? ds_recall_size (visit->sizes, (gint64) number, DS_UNKNOWN) : own;

  if (!ds_is_unknown (size) && is_reached && !ds_is_batch (size))
    return size;
  DS_FOR_EACH_FREED (visit->sizes, freed)
    if (freed->old == (gint64) number && !freed->is_formula)
      return ds_same (own, ds_simplify (freed->symbol)) || ds_as_symbol (own) < 0
                 ? ds_simplify (freed->symbol)
                 : own;
  return DS_UNKNOWN;
}

static DsTrace
merge_traces (const DsVisit *visit)
{
  DsTrace all = { .counted = visit->counted };

  for (guint i = 0; i < visit->node->n_inputs; i++)
    {
      DsTrace trace = ds_trace_of (visit, visit->node->inputs[i]);

      all.is_tainted |= trace.is_tainted;
      if (!ds_is_live (all.counted) && !ds_is (trace.counted, 0)
          && (i == 0 || ds_node_has_trait (visit->node, DS_TRAIT_ELEMENTWISE)))
        all.counted = trace.counted;
    }
  return all;
}

DsExpr
ds_find_counted (const DsVisit *visit)
{
  const DsNode *node = visit->node;
  DsShape shape = ds_visit_shape (visit, 0);
  DsExpr inherited = merge_traces (visit).counted, summed = ds_int (1);

  if (ds_node_acts_as (node, "Range"))
    summed = ds_shape_dim (ds_visit_output_shape (visit, 0), 0);
  else if (ds_node_has_trait (node, DS_TRAIT_ELEMENTWISE) || ds_node_get_family (node) == DS_FAMILY_SHAPE)
    return inherited;
  for (int axis = 0; axis < shape.rank && ds_trace_of (visit, node->inputs[0]).is_tainted; axis++)
    if (ds_visit_route (visit, 0, axis).kind == DS_ROUTE_COMBINED)
      summed = ds_mul (summed, shape.dims[axis]);
  if (ds_node_has_trait (node, DS_TRAIT_REDUCES) && !ds_is (inherited, 0))
    summed = ds_mul (summed, inherited);
  return ds_is_live (summed) || (ds_is_int (summed) && ds_node_has_trait (node, DS_TRAIT_REDUCES))
             ? summed
             : ds_int (0);
}

/* What a number may stand for. */
typedef struct
{
  DsExpr above, below; /* the parts of a fraction */
  gboolean is_counted; /* it is what the other operand was summed over, or counts along */
} Reading;

/* A live product that was `number`, of what was summed and of some of the first operand's dims; or
 * DS_UNKNOWN. */
static DsExpr
find_product (const DsVisit *visit, DsExpr counted, double number)
{
  DsShape shape = ds_visit_shape (visit, ds_trace_of (visit, ds_visit_tensor (visit, 0)).is_tainted ? 0 : 1);

  for (guint axes = 0;
       axes < 1U << CLAMP (shape.rank, 0, MOST_MULTIPLIED_AXES) && number > 1 && number < G_MAXINT32; axes++)
    {
      DsExpr product = ds_is_live (counted) ? counted : ds_int (1);

      for (int i = 0; axes >> i != 0; i++)
        if ((axes >> i & 1) != 0)
          product = ds_mul (product, shape.dims[shape.rank - 1 - i]);
      if (ds_is_live (product) && (ds_is_live (counted) || !ds_is_batch (product))
          && ds_is (ds_old (product), (gint64) number))
        return product;
    }
  return DS_UNKNOWN;
}

/* What a whole number may stand for. A divisor may be the count of a mean in more ways. */
static Reading
read_whole (const DsVisit *visit, double number, DsElem elem, gboolean divides)
{
  DsTrace trace = merge_traces (visit);
  DsExpr counted = ds_is_live (trace.counted) ? trace.counted : DS_UNKNOWN, old = ds_old (counted);

  if (number != floor (number) || number < 2 || number > G_MAXINT32)
    return (Reading){ DS_UNKNOWN };

  /* A variance and a grid's last cell have one less. */
  for (int less = 0; less < 2; less++)
    if (ds_is (old, (gint64) number + less))
      return (Reading){ ds_sub (counted, ds_int (less)), ds_int (1), TRUE };

  DsExpr size = find_size (visit, number, trace.is_tainted);

  if (ds_is_unknown (size) && divides)
    {
      size = find_product (visit, counted, number);
      if (!ds_is_unknown (size))
        return (Reading){ size, ds_int (1), ds_is_live (counted) };
      size = ds_mul (counted, ds_exact_quotient (ds_int ((gint64) number), old));
    }

  /* So has the last value of a loop's counter. */
  if (ds_is_unknown (size) && visit->node->graph->owner != NULL && !ds_elem_is_float (elem))
    size = ds_sub (find_size (visit, number + 1, trace.is_tainted), ds_int (1));
  return (Reading){ size, ds_int (1) };
}

/* `above` is DS_UNKNOWN if there is none. */
static Reading
read_number (const DsVisit *visit, double signed_number, DsElem elem, gboolean is_divisor)
{
  double number = fabs (signed_number);
  DsExpr sign = ds_int (signed_number < 0 ? -1 : 1);
  Reading whole = read_whole (visit, number, elem, is_divisor);

  if (!ds_is_unknown (whole.above))
    return (Reading){ ds_mul (sign, whole.above), ds_int (1), whole.is_counted };

  /* A range from -1 to 1 has a 2 above. */
  for (int above = 1; above <= 2 && number > 0 && number < 1; above++)
    {
      double below = round (above / number);

      whole = is_near (number, above / below, elem) ? read_whole (visit, below, elem, above == 1)
                                                    : (Reading){ DS_UNKNOWN };
      if (!ds_is_unknown (whole.above) && (whole.is_counted || (above == 1 && !ds_is_batch (whole.above))))
        return (Reading){ ds_mul (sign, ds_int (above)), whole.above, whole.is_counted };
    }
  DS_FOR_EACH_FREED (visit->sizes, a)
    DS_FOR_EACH_FREED (visit->sizes, b)
      if (!a->is_leading && !b->is_leading && b->old > 1 && a->old > 1 && a->old % b->old != 0
          && b->old % a->old != 0 && is_near (number, (double) a->old / (double) b->old, elem))
        return (Reading){ ds_mul (sign, a->symbol), b->symbol };
  return (Reading){ DS_UNKNOWN };
}

static const char *
describe_reading (const DsVisit *visit, Reading reading)
{
  const char *above = ds_text (visit, reading.above), *below = ds_text (visit, reading.below);

  if (ds_is (reading.below, 1))
    return above;
  return ds_arena_printf (visit->arena, ds_as_symbol (reading.below) >= 0 ? "%s/%s" : "%s/(%s)", above,
                          below);
}

/* Dividing by what was summed or counted is likely to follow. Any other match may be chance. */
static void
free_operand (DsVisit *visit, int input)
{
  DsList items = ds_visit_items (visit, input);
  DsElem elem = visit->inputs[input]->elem;
  DsShape shape = ds_visit_shape (visit, input),
          below = ds_shape_along (visit, MAX (items.length, 0), 0, ds_int (1));
  gboolean is_divisor = ds_node_acts_as (visit->node, "Div") && input == 1, has_fraction = FALSE;
  double number;

  for (int i = 0; i < items.length; i++)
    {
      Reading reading = ds_to_double (items.items[i], &number) ? read_number (visit, number, elem, is_divisor)
                                                               : (Reading){ DS_UNKNOWN };
      gboolean divides = ds_is (reading.below, 1) ? is_divisor : ds_node_acts_as (visit->node, "Mul");

      /* A network that works on each sample alone has no use for their number, unless to divide by. */
      if (ds_is_unknown (reading.above)
          || (!divides && !reading.is_counted
              && (ds_elem_is_float (elem) || visit->node->graph->owner == NULL)
              && ds_is_batch (ds_mul (reading.above, reading.below)) && merge_traces (visit).is_tainted)
          || !ds_decide (visit, ds_input_topic (visit, input),
                         reading.is_counted && divides ? DS_ODDS_LIKELY : DS_ODDS_UNLIKELY,
                         _ ("its %s may stand for %s"), ds_arena_printf (visit->arena, "%g", number),
                         describe_reading (visit, reading)))
        continue;
      ds_change_item (visit, input, i, reading.above);
      below.dims[i] = reading.below;
      has_fraction |= !ds_is (reading.below, 1);
    }
  if (!has_fraction)
    return;
  ds_write_lists (visit);

  DsList divisors = { below.rank, below.dims };

  ds_change_input (visit, input,
                   DS_EMIT (visit, "Div", ds_get_input (visit, input),
                            ds_emit_reshape (visit, ds_emit_list (visit, elem, divisors, NULL), shape)),
                   shape, NULL);
  ds_say_change (visit, _ ("that is divided by %s"), ds_list_text (visit, divisors));
}

/* Positions that go on from the end of a freed axis, as they do after a cache. */
static gboolean
free_start (DsVisit *visit, int input)
{
  const DsValue *value = ds_value_of (visit, visit->node->inputs[input]);
  int count = value->items != NULL ? ds_shape_count_items (value->shape) : 0;

  for (int i = 0; i < count; i++)
    if (!ds_is_int (value->items[i]) || !ds_is (ds_sub (value->items[i], value->items[0]), i))
      return FALSE;

  gboolean is_index = g_str_equal (ds_input_topic (visit, input), "indices")
                      && !ds_trace_of (visit, visit->node->inputs[0]).is_fed;
  DsExpr size = count > 2 || (count > 0 && is_index)
                    ? find_size (visit, (double) value->items[0].constant, FALSE)
                    : DS_UNKNOWN;

  if (ds_is_unknown (size) || ds_is_batch (size))
    return FALSE;
  if (ds_decide (visit, "start", DS_ODDS_LIKELY, _ ("“%s” may count on from %s"),
                 visit->node->inputs[input]->name, ds_text (visit, size)))
    {
      const DsTensor *shift = ds_emit_scalar (visit, value->elem, ds_sub (size, value->items[0]));

      ds_change_input (visit, input, DS_EMIT (visit, "Add", ds_get_input (visit, input), shift),
                       ds_visit_shape (visit, input), visit->input_factors[input]);
      ds_say_change (visit, _ ("“%s” starts at %s"), visit->node->inputs[input]->name, ds_text (visit, size));
    }
  return TRUE;
}

/* The live size along which a loop's body gathers with its counter, or DS_UNKNOWN. */
static DsExpr
find_walked_size (const DsVisit *visit)
{
  const DsGraph *body = ds_node_find_subgraph (visit->node, "body");

  for (guint i = 0; body != NULL && body->n_inputs > 0 && i < body->inputs[0]->n_consumers; i++)
    {
      DsOperation reader = ds_operation (body->inputs[0]->consumers[i], NULL);
      DsShape data = ds_value_of (visit, reader.node->n_inputs > 0 ? reader.node->inputs[0] : NULL)->shape;
      DsExpr size =
          ds_shape_dim (data, (int) CLAMP (ds_operation_int (&reader, "axis"), -DS_MAX_RANK, DS_MAX_RANK));

      if (ds_node_acts_as (reader.node, "Gather") && ds_is_live (size))
        return size;
    }
  return DS_UNKNOWN;
}

/* Whether the item stretches an axis of 1 to the length of another of the input's, to pair each place with
 * each. */
static gboolean
pairs_places (const DsVisit *visit, int input, int item, DsExpr size)
{
  int from_end = item - ds_visit_items (visit, input).length;

  return input > 0 && !ds_is_batch (size) && ds_same (find_own_size (visit, ds_old (size).constant), size)
         && (ds_is (ds_shape_dim (ds_visit_shape (visit, 0), from_end), 1)
             || -from_end > ds_visit_shape (visit, 0).rank || ds_node_acts_as (visit->node, "Tile"));
}

/* An item of a whole shape that a node is told to give, as an unpooling is that of the pool's input. */
static void
free_output_length (DsVisit *visit, int input, int axis)
{
  DsExpr own = ds_visit_shape (visit, 0).dims[axis], stated = ds_visit_items (visit, input).items[axis];
  DsExpr size = ds_recall_size (visit->sizes, stated.constant, own);

  if (ds_is_live (own))
    ds_decide_item (visit, input, axis,
                    ds_is_unknown (size) ? ds_floordiv (ds_mul (own, stated), ds_old (own)) : size,
                    DS_ODDS_LIKELY | DS_ALTERS_SIZES);
}

/* A length may stand for one of the node's own dims, unless its item is about another axis. It may stand for
 * any other size, unless the node has that symbol already and this is not the other side of a square. */
static void
free_length (DsVisit *visit, int input, const char *topic)
{
  DsList items = ds_visit_items (visit, input);
  gboolean is_by_axis = ds_node_get_family (visit->node) == DS_FAMILY_SHAPE && items.length > 0
                        && ds_visit_shape (visit, input).rank > 0 && !g_str_equal (topic, "K");
  DsExpr walked = find_walked_size (visit);

  for (int i = 0; i < items.length; i++)
    {
      if (!ds_is_int (items.items[i]))
        continue;

      DsExpr own = is_by_axis || g_str_equal (topic, "sizes")
                       ? DS_UNKNOWN
                       : find_own_size (visit, items.items[i].constant);
      gboolean is_walked = ds_same (ds_old (walked), items.items[i]);
      DsExpr other = find_size (visit, (double) items.items[i].constant, TRUE);
      gboolean is_sample_axis =
          items.length > 1 && i == 0 && ds_same (own, ds_shape_dim (ds_visit_shape (visit, 0), 0));

      if (is_sample_axis)
        ds_decide_item (visit, input, i, own, DS_ODDS_PROVED);
      else if (g_str_equal (topic, "output_shape") && items.length == ds_visit_shape (visit, 0).rank)
        free_output_length (visit, input, i);
      else if (is_walked)
        ds_decide_item (visit, input, i, walked, DS_ODDS_LIKELY | DS_ALTERS_SIZES);
      else if (!ds_is_unknown (own) && (items.items[i].constant > 1 || !ds_is_batch (own)))
        ds_decide_item (visit, input, i, own,
                        (ds_is_batch (own) ? DS_ODDS_UNLIKELY : DS_ODDS_LIKELY) | DS_ALTERS_SIZES);
      else if (!ds_is_unknown (other)
               && (!holds_symbol (visit, other) || pairs_places (visit, input, i, other)
                   || (items.length == 2 && !ds_is_batch (other) && ds_same (items.items[1 - i], other))))
        ds_decide_item (visit, input, i, other, DS_ODDS_UNLIKELY | DS_ALTERS_SIZES);
    }
}

/* Attention is told the length of its cache and its query together. */
static void
free_total_length (DsVisit *visit, int input)
{
  DsExpr total =
      ds_add (ds_shape_dim (ds_visit_shape (visit, 0), 1),
              ds_shape_dim (ds_visit_shape (visit, ds_node_find_input (visit->node, "past_key")), 2));

  if (ds_is_int (ds_list_item (ds_visit_items (visit, input), 0)) && ds_is_live (total))
    ds_decide (visit, "total_sequence_length", DS_ODDS_NO_FORM,
               _ ("its lengths may have been worked out from %s"), ds_text (visit, total));
}

/* A constant with a row for each place that need not match the axis: one that data picks from, as the best
 * boxes do from their anchors, one that is joined to the axis, or a grid to sample by. */
static void
free_table (DsVisit *visit, int input)
{
  DsShape shape = ds_visit_shape (visit, input);

  for (int axis = 0; axis < shape.rank && merge_traces (visit).is_tainted; axis++)
    {
      DsRoute route = ds_visit_route (visit, input, axis);
      gboolean is_grid = ds_node_acts_as (visit->node, "GridSample") && route.to >= 2;
      DsExpr size = DS_UNKNOWN;

      if (!ds_is_int (shape.dims[axis]) || shape.dims[axis].constant < 2)
        continue;
      if (is_grid || (route.kind == DS_ROUTE_PICKED && input == 0))
        size = find_size (visit, (double) shape.dims[axis].constant, TRUE);
      for (int other = 0; route.kind == DS_ROUTE_CUT && other < (int) visit->node->n_inputs; other++)
        if (ds_is_live (ds_shape_dim (ds_visit_shape (visit, other), axis))
            && ds_same (ds_old (visit->inputs[other]->shape.dims[axis]), shape.dims[axis]))
          size = visit->inputs[other]->shape.dims[axis];
      if (!ds_is_unknown (size) && !ds_is_batch (size))
        ds_decide (visit, ds_input_topic (visit, input), DS_ODDS_NO_FORM,
                   _ ("“%s” may have a row for each place along %s"), visit->node->inputs[input]->name,
                   ds_text (visit, size));
    }
}

static void
free_attribute (DsVisit *visit, const Onnx__AttributeProto *attribute)
{
  for (gsize i = 0; i < MAX (attribute->n_ints, 1); i++)
    {
      double number = attribute->n_ints > 0 ? (double) attribute->ints[i]
                      : attribute->i != 0   ? (double) attribute->i
                                            : attribute->f;
      Reading reading = read_number (visit, number, DS_ELEM_FLOAT, FALSE);

      if (!ds_is_unknown (reading.above)
          && (reading.is_counted || ds_is (reading.below, 1)
              || ds_node_get_family (visit->node) == DS_FAMILY_LAYER))
        ds_decide (visit, attribute->name, DS_ODDS_NO_FORM, _ ("its %s may stand for %s"),
                   ds_arena_printf (visit->arena, "%g", number), describe_reading (visit, reading));
    }
}

/* A constant too large for inference to follow may still be filled with one number. */
static void
free_filled (DsVisit *visit, int input)
{
  g_autoptr (DsArray) array = ds_array_open (visit->search->model, visit->node->inputs[input], NULL);
  double first, last;

  if (array == NULL || array->count < 1 || !ds_array_read (array, 0, 1, &first, NULL)
      || !ds_array_read (array, array->count - 1, 1, &last, NULL) || first != last)
    return;

  Reading reading =
      read_number (visit, first, array->elem, ds_node_acts_as (visit->node, "Div") && input == 1);

  if (!ds_is_unknown (reading.above)
      && (reading.is_counted || !ds_is_batch (ds_mul (reading.above, reading.below))))
    ds_decide (visit, ds_input_topic (visit, input), DS_ODDS_NO_FORM, _ ("its %s may stand for %s"),
               ds_arena_printf (visit->arena, "%g", first), describe_reading (visit, reading));
}

/* Whole numbers at the end of a live axis that the node works along: a length, an index or a diagonal. */
static void
free_places (DsVisit *visit, int input, DsExpr size)
{
  DsList items = ds_visit_items (visit, input);
  DsExpr old = ds_old (size);

  for (int i = 0; i < items.length && ds_is_live (size) && ds_is_int (old); i++)
    {
      double place = ds_is_int (items.items[i]) ? fabs ((double) items.items[i].constant) : 0,
             end = (double) old.constant;

      if (place > 1 && 2 * place > end && place >= end - 2 && place <= end)
        ds_decide (visit, ds_input_topic (visit, input), DS_ODDS_NO_FORM, _ ("its %s may stand for %s"),
                   ds_text (visit, items.items[i]),
                   ds_text (visit, ds_mul (ds_sub (size, ds_int ((gint64) (end - place))),
                                           ds_int (items.items[i].constant < 0 ? -1 : 1))));
    }
}

void
ds_free_places (DsVisit *visit)
{
  const DsValue *data = ds_value_of (visit, ds_visit_tensor (visit, 0));

  for (int input = 1;
       input < (int) visit->node->n_inputs && visit->decisions == NULL && visit->node->n_subgraphs == 0;
       input++)
    {
      DsElem elem = visit->inputs[input]->elem;

      if ((elem != DS_ELEM_INT64 && elem != DS_ELEM_INT32)
          || g_str_has_prefix (ds_input_topic (visit, input), "ax"))
        continue;
      if (data->container != NULL)
        free_places (visit, input, data->container->length);
      for (int axis = 0; axis < data->shape.rank && ds_visit_items (visit, input).length > 0; axis++)
        if (ds_visit_route (visit, 0, axis).kind > DS_ROUTE_MERGED)
          free_places (visit, input, data->shape.dims[axis]);
    }
}

static gboolean
is_root (DsList items, DsExpr size)
{
  double number, old;

  return ds_to_double (ds_list_item (items, 0), &number) && ds_to_double (ds_old (size), &old) && old > 1
         && (is_near (number, sqrt (old), DS_ELEM_FLOAT) || is_near (number, 1 / sqrt (old), DS_ELEM_FLOAT));
}

static gboolean
has_few_values (DsList items)
{
  int count = 0;

  for (int i = 0; i < items.length && count <= MOST_OPERAND_VALUES; i++)
    {
      int first = 0;

      while (first < i && !ds_same (items.items[first], items.items[i]))
        first++;
      count += first == i;
    }
  return count <= MOST_OPERAND_VALUES;
}

static void
free_input (DsVisit *visit, int input)
{
  const DsNode *node = visit->node;
  const char *topic = ds_input_topic (visit, input);
  DsShape shape = ds_visit_shape (visit, input);
  DsExpr count = ds_shape_product (shape, 0, shape.rank), counted = merge_traces (visit).counted;
  gboolean computes = ds_node_has_trait (node, DS_TRAIT_ELEMENTWISE) && node->n_inputs > 1;

  if (g_str_equal (topic, "total_sequence_length"))
    free_total_length (visit, input);
  else if (g_strv_contains (lengths, topic) || ds_node_acts_as (node, "ConstantOfShape"))
    {
      /* The target of a Reshape cannot make an axis. */
      if (!ds_node_acts_as (node, "Reshape")
          && !(g_str_equal (topic, "ends") && merge_traces (visit).is_tainted))
        free_length (visit, input, topic);
    }
  else if (ds_attempt_is_constant (visit->attempt, node->inputs[input]) && free_start (visit, input))
    return;
  else if (computes && ds_is (count, 1) && ds_is_live (counted)
           && ds_node_get_family (node) == DS_FAMILY_ARITHMETIC
           && (visit->operation.row->plain != NULL || ds_visit_items (visit, input).length < 0
               || is_root (ds_visit_items (visit, input), counted)))
    ds_decide (visit, topic, DS_ODDS_NO_FORM, _ ("“%s” may have been worked out from %s"),
               node->inputs[input]->name, ds_text (visit, counted));
  else if (computes && ds_node_get_family (node) == DS_FAMILY_ARITHMETIC
           && ds_visit_items (visit, input).length < 0 && visit->operation.row->plain == NULL
           && ds_attempt_is_constant (visit->attempt, node->inputs[input]))
    free_filled (visit, input);
  else if ((computes || ds_node_acts_as (node, "Range")) && has_few_values (ds_visit_items (visit, input))
           && visit->operation.row->plain == NULL
           && !(ds_node_acts_as (node, "Pow") && input == 1 && !ds_is_live (counted))
           && !g_str_has_suffix (topic, "scale") && !g_str_has_suffix (topic, "zero_point"))
    free_operand (visit, input);
}

void
ds_free_numbers (DsVisit *visit)
{
  const DsNode *node = visit->node;

  if (visit->operation.row == NULL)
    return;
  for (guint input = 0; input < node->n_inputs; input++)
    {
      DsTrace trace = ds_trace_of (visit, node->inputs[input]);

      if (node->inputs[input] != NULL && ds_node_operand_of (node, input) >= 0
          && (!trace.is_fed || visit->inputs[input]->items != NULL))
        free_input (visit, (int) input);
      if (node->inputs[input] != NULL && !trace.is_fed && node->n_inputs > 1)
        free_table (visit, (int) input);
    }
  for (guint i = 0; i < node->n_attributes; i++)
    if (node->attributes[i]->name != NULL && g_strv_contains (attributes, node->attributes[i]->name))
      free_attribute (visit, node->attributes[i]);
}
