/* --value with symbols: an input that holds lengths gives way to nodes that measure the other inputs. */
#include "edit/surgery/surgery.h"

typedef struct
{
  DsDraft *draft;
  DsRebuild *rebuild;
  const DsTensor *input;
  const DsNode *user; /* the new nodes come before it */
} Tie;

/* An axis of an input. */
typedef struct
{
  const DsTensor *tensor;
  int axis;
} Place;

gboolean
ds_is_tied_word (DsDraft *draft, const char *word)
{
  return g_hash_table_contains (draft->names, word);
}

static gboolean
is_ordered (const DsDraft *draft, const DsTensor *input)
{
  for (guint i = 0; i < draft->orders->len; i++)
    if (ds_draft_get_order (draft, i)->kind == DS_EDIT_VALUE
        && g_str_equal (ds_draft_get_order (draft, i)->clause.target, input->name))
      return TRUE;
  return FALSE;
}

/* The first axis with that symbol on an input that stays one. Its tensor is NULL if there is none. */
static Place
find_place (DsDraft *draft, const char *name)
{
  const char *symbol = ds_draft_resolve (draft, name);

  for (guint i = 0; i < draft->n_inputs; i++)
    {
      const DsDraftInput *input = &draft->inputs[i];

      for (int axis = 0; axis < input->type.rank; axis++)
        if (input->axes[axis].symbol != NULL
            && g_str_equal (ds_draft_resolve (draft, input->axes[axis].symbol), symbol)
            && !is_ordered (draft, input->tensor))
          return (Place){ input->tensor, axis };
    }
  return (Place){ NULL };
}

static const DsTensor *
add_node (Tie *tie, const char *op, const DsTensor *first, const DsTensor *second)
{
  return ds_rebuild_add_node (tie->rebuild, tie->user, op, second != NULL ? 2 : 1,
                              (const DsTensor *[]){ first, second });
}

static const DsTensor *
add_list (Tie *tie, guint count, const gint64 *numbers)
{
  return ds_rebuild_add_ints (tie->rebuild, tie->user, 1, count, numbers);
}

static const DsTensor *
with_attribute (Tie *tie, const DsTensor *output, const char *name, gint64 value)
{
  ds_build_set_int (ds_rebuild_arena (tie->rebuild), ds_rebuild_edit_node (tie->rebuild, output->producer),
                    name, value);
  return output;
}

/* A list of one. */
static const DsTensor *
measure (Tie *tie, Place place)
{
  return add_node (tie, "Gather", add_node (tie, "Shape", place.tensor, NULL),
                   add_list (tie, 1, &(gint64){ place.axis }));
}

static const DsTensor *
add_item (Tie *tie, const char *word, GError **error)
{
  Place place = find_place (tie->draft, word);
  gint64 number;

  if (place.tensor != NULL)
    return measure (tie, place);
  if (ds_is_tied_word (tie->draft, word))
    ds_bad_edit (error, _ ("“%s” cannot be tied to %s, since no other input has that dim."), tie->input->name,
                 word);
  else if (!g_ascii_string_to_signed (word, 10, G_MININT64, G_MAXINT64, &number, NULL))
    ds_bad_edit (error, _ ("Beside the name of a dim, “%s” must be a whole number."), word);
  else
    return add_list (tie, 1, &number);
  return NULL;
}

/* One length for an input with a place for each sample is that of every sample. */
static const DsTensor *
repeat_for_samples (Tie *tie, const DsDraftInput *input, const DsTensor *length)
{
  for (int axis = 0; axis < input->type.rank; axis++)
    if (input->axes[axis].symbol != NULL)
      {
        Place samples = find_place (tie->draft, input->axes[axis].symbol);

        return samples.tensor != NULL ? add_node (tie, "Tile", length, measure (tie, samples)) : length;
      }
  return length;
}

static const DsTensor *
give_shape (Tie *tie, const DsLiteral *shape, gboolean may_be_repeated, const DsDraftInput *input,
            const DsTensor *list)
{
  gint64 dims[DS_MAX_RANK];
  int open = -1;

  for (int axis = shape->rank; axis-- > 0;)
    {
      dims[axis] = shape->dims[axis];
      open = may_be_repeated && input->type.rank >= 0 && input->axes[axis].symbol != NULL ? axis : open;
    }
  if (open >= 0)
    dims[open] = -1;
  if (shape->rank == 1)
    return list;
  return add_node (tie, "Reshape", list, add_list (tie, shape->rank, dims));
}

static const DsTensor *
compute (Tie *tie, const DsDraftInput *input, const DsLiteral *literal, GError **error)
{
  g_autoptr (GPtrArray) items = g_ptr_array_new ();
  const DsTensor *value = NULL;

  for (guint i = 0; i < literal->n_words; i++)
    {
      value = add_item (tie, literal->words[i], error);
      if (value == NULL)
        return NULL;
      g_ptr_array_add (items, (gpointer) value);
    }
  if (items->len == 1)
    value = repeat_for_samples (tie, input, value);
  else
    value = with_attribute (
        tie,
        ds_rebuild_add_node (tie->rebuild, tie->user, "Concat", items->len, (const DsTensor **) items->pdata),
        "axis", 0);
  value = give_shape (tie, literal, items->len == 1, input, value);
  if (input->type.elem == DS_ELEM_INT64)
    return value;
  return with_attribute (tie, add_node (tie, "Cast", value, NULL), "to", input->type.elem);
}

/* The node of the main graph that first reads the input, itself or in a subgraph; or else the first of all.
 */
static const DsNode *
find_first_user (const DsTensor *input)
{
  const DsGraph *graph = input->graph;

  for (guint i = 0; i < graph->n_nodes; i++)
    {
      const DsNode *node = graph->nodes[i];

      for (guint k = 0; k < node->n_inputs + node->n_captures; k++)
        if ((k < node->n_inputs ? node->inputs[k] : node->captures[k - node->n_inputs]) == input)
          return node;
    }
  return graph->n_nodes > 0 ? graph->nodes[0] : NULL;
}

static gboolean
tie_all (DsDraft *draft, DsRewrite *rewrite, GError **error)
{
  g_autoptr (DsRebuild) rebuild = ds_rebuild_new (draft->model);

  for (guint i = 0; i < draft->orders->len; i++)
    {
      const DsClause *clause = &ds_draft_get_order (draft, i)->clause;
      const DsDraftInput *input = ds_draft_find_input (draft, clause->target, error);

      if (input == NULL)
        return FALSE;

      Tie tie = { draft, rebuild, input->tensor, find_first_user (input->tensor) };

      if (tie.user == NULL)
        return ds_bad_edit (error, _ ("The model has no nodes."));

      const DsTensor *value = compute (&tie, input, &clause->literal, error);

      if (value == NULL)
        return FALSE;
      ds_rebuild_replace (rebuild, input->tensor, value);
      ds_rebuild_drop_input (rebuild, input->tensor);
      g_ptr_array_add (rewrite->sentences,
                       g_strdup_printf (_ ("%s is no input any more, and follows from the others' dims."),
                                        input->tensor->name));
    }
  rewrite->model = ds_rebuild_finish (rebuild, FALSE, NULL, error);
  return rewrite->model != NULL;
}

static const DsPass tie_pass = { .run = tie_all };

/* With a value for each sample, the number of samples is fixed, as it is by a constant. */
gboolean
ds_order_tie (DsDraft *draft, DsDraftInput *input, const DsClause *clause, DsShape shape, GError **error)
{
  DsOrder order = { DS_EDIT_VALUE, *clause };
  gint64 *dims = ds_arena_array (draft->arena, gint64, shape.rank);

  for (int axis = 0; axis < shape.rank; axis++)
    dims[axis] = shape.dims[axis].constant;
  for (int axis = 0; axis < input->type.rank && clause->literal.n_words > 1; axis++)
    ds_draft_set_axis (draft, input, axis, (DsStatedDim){ dims[axis], NULL }, NULL);
  g_hash_table_remove (draft->premises->tensors, input->tensor);
  order.clause.literal.rank = shape.rank;
  order.clause.literal.dims = dims;
  return ds_draft_order (draft, &tie_pass, order, error);
}
