/* Adds nodes, above all those that compute a size: Shape and Gather on a tensor that has it, or arithmetic.
 */
#include "rewrite/dynamic/emit.h"

#include "model/functions.h"

enum
{
  OPSET_WITH_SLICE_INPUTS = 10,
  OPSET_WITH_RANGE = 11,
  OPSET_WITH_INTEGER_MAX = 12,
  MOST_OPERATIONS = 64, /* for one size */
};

typedef struct
{
  DsExpr size;
  const DsTensor *tensor; /* int64[1] */
  guint order;
} Emitted;

int
ds_visit_opset (const DsVisit *visit)
{
  const Onnx__ModelProto *model = visit->search->model->proto;

  for (gsize i = 0; i < model->n_opset_import; i++)
    if (*ds_domain_normalize (model->opset_import[i]->domain) == '\0')
      return (int) CLAMP (model->opset_import[i]->version, 0, G_MAXINT);
  return 0;
}

static const DsTensor *
fail_too_old (const DsVisit *visit, const char *op)
{
  ds_fail (visit, DS_FAILURE_UNABLE, _ ("following the axis takes a form of %s that opset %d lacks"), op,
           ds_visit_opset (visit));
  return NULL;
}

const DsTensor *
ds_emit (DsVisit *visit, const char *op, guint n_inputs, const DsTensor *const *inputs)
{
  for (guint i = 0; i < n_inputs; i++)
    if (inputs[i] == NULL)
      return NULL;

  const DsTensor *output = ds_rebuild_add_node (visit->rebuild, visit->node, op, n_inputs, inputs);
  const DsOperator *row = ds_find_operator (output->producer);

  return row != NULL && row->since <= ds_visit_opset (visit) ? output : fail_too_old (visit, op);
}

const DsTensor *
ds_emit_with (DsVisit *visit, const DsTensor *output, const char *name, gint64 value)
{
  DsRebuild *rebuild = visit->rebuild;

  if (output != NULL)
    ds_build_set_int (ds_rebuild_arena (rebuild), ds_rebuild_edit_node (rebuild, output->producer), name,
                      value);
  return output;
}

const DsTensor *
ds_emit_cast (DsVisit *visit, const DsTensor *tensor, DsElem elem)
{
  return elem == DS_ELEM_INT64 ? tensor : ds_emit_with (visit, DS_EMIT (visit, "Cast", tensor), "to", elem);
}

static gboolean
is_number (DsExpr e)
{
  double real;

  return ds_to_double (e, &real);
}

static const DsTensor *
emit_numbers (DsVisit *visit, DsElem elem, int rank, DsList numbers)
{
  DsArena *arena = ds_rebuild_arena (visit->rebuild);
  DsNumber *items = ds_arena_array (arena, DsNumber, numbers.length);

  if (!ds_elem_is_plain (elem))
    return fail_too_old (visit, "Constant");
  for (int i = 0; i < numbers.length; i++)
    if (ds_elem_is_float (elem))
      ds_to_double (numbers.items[i], &items[i].real);
    else
      items[i].integer = numbers.items[i].constant;
  return ds_rebuild_add_constant (
      visit->rebuild, visit->node,
      ds_build_tensor (arena, NULL, elem, rank, &(gint64){ numbers.length }, items));
}

const DsTensor *
ds_emit_place (DsVisit *visit, const DsTensor *tensor, int axis, gint64 place)
{
  return ds_emit_with (visit,
                       DS_EMIT (visit, "Gather", tensor, ds_emit_shape (visit, DS_SHAPE (ds_int (place)))),
                       "axis", axis);
}

/* From the first tensor that has the size, or else from one of the node's inputs. NULL if none has it. */
static const DsTensor *
emit_dim (DsVisit *visit, DsExpr size)
{
  const GPtrArray *all = visit->sizes->known;

  for (guint i = 0; i < all->len; i++)
    {
      const DsKnownSize *known = all->pdata[i];

      if (known->tensor != NULL && known->order < visit->order && ds_same (ds_simplify (known->size), size))
        return ds_emit_place (visit, DS_EMIT (visit, "Shape", known->tensor), 0, known->axis);
    }
  for (guint input = 0; input < visit->node->n_inputs; input++)
    for (int axis = 0; axis < visit->written[input]->shape.rank; axis++)
      if (ds_same (ds_simplify (visit->written[input]->shape.dims[axis]), size))
        return ds_emit_place (
            visit, DS_EMIT (visit, "Shape", ds_rebuild_get_input (visit->rebuild, visit->node, input)), 0,
            axis);
  return NULL;
}

static const DsTensor *
emit_operation (DsVisit *visit, DsOperands operands, const DsTensor *a, const DsTensor *b)
{
  if (operands.top == DS_TOP_SUM || operands.top == DS_TOP_PRODUCT)
    return DS_EMIT (visit, operands.top == DS_TOP_SUM ? "Add" : "Mul", a, b);

  /* Div rounds toward 0. */
  if (operands.top == DS_TOP_FLOORDIV)
    return DS_EMIT (visit, "Div",
                    ds_proves (ds_le (ds_int (0), operands.a))
                        ? a
                        : DS_EMIT (visit, "Sub", a, DS_EMIT (visit, "Mod", a, b)),
                    b);
  if (ds_visit_opset (visit) >= OPSET_WITH_INTEGER_MAX)
    return DS_EMIT (visit, operands.top == DS_TOP_MIN ? "Min" : "Max", a, b);
  return DS_EMIT (visit, "Where", DS_EMIT (visit, operands.top == DS_TOP_MIN ? "Less" : "Greater", a, b), a,
                  b);
}

/* `size` is taken apart as it stands, since a symbol may simplify to a formula of its own quotient. */
static const DsTensor *
emit_size (DsVisit *visit, DsExpr size, int *budget)
{
  Emitted made = { ds_simplify (size), NULL, visit->order };
  const Emitted *earlier = g_hash_table_lookup (visit->attempt->emitted, &made.size);
  DsOperands operands = ds_take_apart (size);

  if (ds_is_int (made.size))
    return emit_numbers (visit, DS_ELEM_INT64, 1, (DsList){ 1, &made.size });
  if (earlier != NULL && earlier->order <= visit->order)
    return earlier->tensor;
  made.tensor = emit_dim (visit, made.size);
  if (made.tensor == NULL && operands.top != DS_TOP_OTHER && --*budget > 0)
    {
      const DsTensor *a = emit_size (visit, operands.a, budget);

      made.tensor = emit_operation (visit, operands, a, emit_size (visit, operands.b, budget));
    }
  if (made.tensor == NULL)
    ds_fail (visit, DS_FAILURE_UNABLE, _ ("it needs a size of %s, which cannot be computed there"),
             ds_text (visit, size));
  else if (visit->node->graph->owner == NULL)
    g_hash_table_add (visit->attempt->emitted, ds_arena_copy (visit->arena, &made, sizeof made));
  return made.tensor;
}

const DsTensor *
ds_emit_list (DsVisit *visit, DsElem elem, DsList sizes, const DsTensor *old)
{
  g_autoptr (GPtrArray) pieces = g_ptr_array_new ();

  for (int i = 0; i < sizes.length || pieces->len == 0;)
    {
      DsList numbers = { 0, sizes.items + i };
      const DsTensor *piece;

      while (i + numbers.length < sizes.length && is_number (numbers.items[numbers.length]))
        numbers.length++;
      if (numbers.length > 0 || sizes.length == 0)
        piece = emit_numbers (visit, elem, 1, numbers);
      else if (ds_is_unknown (sizes.items[i]) && old != NULL)
        piece = ds_emit_place (visit, old, 0, i);
      else
        piece = ds_emit_cast (
            visit, emit_size (visit, ds_simplify (sizes.items[i]), &(int){ MOST_OPERATIONS }), elem);
      g_ptr_array_add (pieces, (gpointer) piece);
      i += MAX (numbers.length, 1);
    }
  if (pieces->len == 1)
    return pieces->pdata[0];
  return ds_emit_with (visit, ds_emit (visit, "Concat", pieces->len, (const DsTensor *const *) pieces->pdata),
                       "axis", 0);
}

const DsTensor *
ds_emit_scalar (DsVisit *visit, DsElem elem, DsExpr size)
{
  if (is_number (size))
    return emit_numbers (visit, elem, 0, (DsList){ 1, &size });
  return ds_emit_reshape (visit, ds_emit_list (visit, elem, (DsList){ 1, &size }, NULL),
                          (DsShape){ 0, &size });
}

const DsTensor *
ds_emit_shape (DsVisit *visit, DsShape shape)
{
  return ds_emit_list (visit, DS_ELEM_INT64, (DsList){ shape.rank, shape.dims }, NULL);
}

const DsTensor *
ds_emit_reshape (DsVisit *visit, const DsTensor *tensor, DsShape shape)
{
  return DS_EMIT (visit, "Reshape", tensor, ds_emit_shape (visit, shape));
}

const DsTensor *
ds_emit_transpose (DsVisit *visit, const DsTensor *tensor, int rank, const gint64 *order)
{
  const DsTensor *output = DS_EMIT (visit, "Transpose", tensor);

  if (output != NULL)
    ds_rebuild_set_list (visit->rebuild, output->producer, "perm", 1, rank, order);
  return output;
}

const DsTensor *
ds_emit_slice (DsVisit *visit, const DsTensor *tensor, int axis, DsExpr start, DsExpr end)
{
  if (ds_visit_opset (visit) >= OPSET_WITH_SLICE_INPUTS)
    return DS_EMIT (visit, "Slice", tensor, ds_emit_shape (visit, DS_SHAPE (start)),
                    ds_emit_shape (visit, DS_SHAPE (end)), ds_emit_shape (visit, DS_SHAPE (ds_int (axis))));

  const DsTensor *places =
      DS_EMIT (visit, "Add", ds_emit_places (visit, DS_ELEM_INT64, 1, 0, ds_sub (end, start)),
               ds_emit_shape (visit, DS_SHAPE (start)));

  return ds_emit_with (visit, DS_EMIT (visit, "Gather", tensor, places), "axis", axis);
}

DsShape
ds_shape_along (const DsVisit *visit, int rank, int axis, DsExpr size)
{
  DsShape shape = { rank, ds_arena_array (visit->arena, DsExpr, rank) };

  for (int i = 0; i < rank; i++)
    shape.dims[i] = i == axis ? size : ds_int (1);
  return shape;
}

const DsTensor *
ds_emit_places (DsVisit *visit, DsElem elem, int rank, int axis, DsExpr size)
{
  gboolean has_range = ds_visit_opset (visit) >= OPSET_WITH_RANGE;
  const DsTensor *one = ds_emit_scalar (visit, DS_ELEM_INT64, ds_int (1));
  const DsTensor *places =
      has_range ? DS_EMIT (visit, "Range", ds_emit_scalar (visit, DS_ELEM_INT64, ds_int (0)),
                           ds_emit_scalar (visit, DS_ELEM_INT64, size), one)
                : DS_EMIT (visit, "NonZero",
                           DS_EMIT (visit, "Expand", one, ds_emit_shape (visit, DS_SHAPE (size))));

  if (rank > 1 || !has_range)
    places =
        ds_emit_reshape (visit, places, ds_shape_along (visit, rank, axis, has_range ? ds_int (-1) : size));
  return ds_emit_cast (visit, places, elem);
}
