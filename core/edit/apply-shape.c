/* --shape: edits of the inputs' axes. */
#include "base/nearest.h"
#include "edit/draft.h"

static DsDraftInput *
find_only_input (DsDraft *draft, GError **error)
{
  DsDraftInput *first = NULL;

  for (guint i = 0; i < draft->n_inputs; i++)
    {
      if (draft->inputs[i].tensor->role != DS_ROLE_INPUT)
        continue;
      if (first != NULL)
        {
          ds_bad_edit (error, _ ("The model has several inputs. Put a name before the shape, as in “%s:”."),
                       first->tensor->name);
          return NULL;
        }
      first = &draft->inputs[i];
    }
  if (first == NULL)
    ds_bad_edit (error, _ ("The model has no inputs."));
  return first;
}

static DsDraftInput *
find_named_input (DsDraft *draft, const char *name, GError **error)
{
  DsDraftInput *input = g_hash_table_lookup (draft->inputs_by_name, name);
  DsNearest nearest = { name };

  if (input != NULL && input->tensor->role != DS_ROLE_CONSTANT)
    return input;
  for (guint i = 0; i < draft->n_inputs; i++)
    if (draft->inputs[i].tensor->role != DS_ROLE_CONSTANT)
      ds_nearest_offer (&nearest, draft->inputs[i].tensor->name);
  if (nearest.best == NULL)
    ds_bad_edit (error, _ ("The model has no inputs."));
  else
    ds_bad_edit (error, _ ("The model has no input “%s”. Did you mean “%s”?"), name, nearest.best);
  return NULL;
}

DsDraftInput *
ds_draft_find_input (DsDraft *draft, const char *name, GError **error)
{
  DsDraftInput *input = name != NULL ? find_named_input (draft, name, error) : find_only_input (draft, error);

  if (input == NULL || input->type.kind <= DS_KIND_SPARSE)
    return input;
  ds_bad_edit (error, _ ("“%s” is not a tensor. State its type with --declare."), input->tensor->name);
  return NULL;
}

gboolean
ds_check_axis (const DsTensor *tensor, int rank, int *axis, GError **error)
{
  if (rank < 0)
    return ds_bad_edit (error, _ ("The rank of “%s” is unknown. State its type with --declare."),
                        tensor->name);
  if (*axis < -rank || *axis >= rank)
    return ds_bad_edit (error, _ ("“%s” has rank %d, so it has no axis %d."), tensor->name, rank, *axis);
  if (*axis < 0)
    *axis += rank;
  return TRUE;
}

/* Makes the axis stand alone, apart from any symbol that it shared. */
static void
restate (DsDraft *draft, DsDraftInput *input, DsDraftAxis *axis, DsStatedDim dim)
{
  axis->stated = dim;
  axis->symbol = dim.name;
  axis->asked = -1;
  input->is_restated = TRUE;
  if (dim.name != NULL)
    g_hash_table_add (draft->names, (gpointer) dim.name);
}

/* Whether an edit has chosen the name of an axis other than `axis` that has the same symbol. */
static gboolean
is_claimed (DsDraft *draft, const DsDraftAxis *axis)
{
  const char *symbol = ds_draft_resolve (draft, axis->symbol);
  const GPtrArray *axes = ds_draft_get_edited_axes (draft, symbol);

  for (guint i = 0; i < axes->len; i++)
    {
      const DsDraftAxis *other = axes->pdata[i];

      if (other != axis && other->is_named && other->symbol != NULL
          && g_str_equal (ds_draft_resolve (draft, other->symbol), symbol))
        return TRUE;
    }
  return FALSE;
}

/* A new name renames the axis's symbol everywhere. The name of another symbol moves this axis alone, so
 * that two names can change places. */
static void
name_axis (DsDraft *draft, DsDraftInput *input, DsDraftAxis *axis, const char *name)
{
  gboolean is_same = axis->symbol != NULL
                     && g_str_equal (ds_draft_resolve (draft, axis->symbol), ds_draft_resolve (draft, name));

  if (is_same && axis->asked >= 0)
    ds_draft_pin (draft, name, -1);
  if (axis->symbol != NULL && !g_hash_table_contains (draft->names, name) && !is_claimed (draft, axis))
    ds_draft_rename (draft, axis->symbol, name, NULL);
  else if (!is_same)
    restate (draft, input, axis, (DsStatedDim){ -1, name });
  axis->asked = -1;
  axis->is_named = TRUE;
}

gboolean
ds_draft_set_axis (DsDraft *draft, DsDraftInput *input, int axis, DsStatedDim dim, GError **error)
{
  DsDraftAxis *edited = &input->axes[axis];

  if (!ds_draft_check_dim (draft, dim, error))
    return FALSE;
  if (dim.name != NULL)
    name_axis (draft, input, edited, dim.name);
  else if (dim.size >= 0 && edited->symbol != NULL)
    {
      edited->asked = dim.size;
      ds_draft_pin (draft, edited->symbol, dim.size);
    }
  else if (dim.size >= 0)
    restate (draft, input, edited, dim);
  if (edited->symbol != NULL)
    g_ptr_array_add (ds_draft_get_edited_axes (draft, edited->symbol), edited);
  return TRUE;
}

static gboolean
fail_rank (const DsDraftInput *input, const DsStatedType *shape, GError **error)
{
  for (int axis = 0; axis < shape->rank && shape->rank > input->type.rank; axis++)
    if (shape->dims[axis].name != NULL)
      return ds_bad_edit (error,
                          _ ("“%s” has rank %d, and this shape has rank %d. A name that holds an x needs the "
                             "bracket form, as in [1,max_len]."),
                          input->tensor->name, input->type.rank, shape->rank);
  return ds_bad_edit (error, _ ("“%s” has rank %d, and this shape has rank %d."), input->tensor->name,
                      input->type.rank, shape->rank);
}

static gboolean
give_rank (DsDraft *draft, DsDraftInput *input, const DsStatedType *shape, GError **error)
{
  DsStatedType type = { MAX (input->type.kind, DS_KIND_TENSOR), input->type.elem, shape->rank, shape->dims };

  for (int axis = 0; axis < shape->rank; axis++)
    if (!ds_draft_check_dim (draft, shape->dims[axis], error))
      return FALSE;
  ds_draft_set_input_type (draft, input, &type);
  input->is_restated = input->is_declared = TRUE;
  return TRUE;
}

gboolean
ds_apply_shape (DsDraft *draft, const DsClause *clause, GError **error)
{
  DsDraftInput *input = ds_draft_find_input (draft, clause->target, error);

  if (input == NULL)
    return FALSE;
  if (input->type.rank < 0)
    return give_rank (draft, input, &clause->type, error);
  if (input->type.rank != clause->type.rank)
    return fail_rank (input, &clause->type, error);
  for (int axis = 0; axis < input->type.rank; axis++)
    if (!ds_draft_set_axis (draft, input, axis, clause->type.dims[axis], error))
      return FALSE;
  return TRUE;
}

static gboolean
is_pattern (const DsDraft *draft, const DsClause *clause)
{
  return clause->target != NULL && strchr (clause->target, '*') != NULL
         && !g_hash_table_contains (draft->inputs_by_name, clause->target);
}

/* As in trtexec, an input that is named in full is left alone. So is one that an earlier pattern took. */
void
ds_expand_shape_patterns (const DsDraft *draft, GArray *clauses)
{
  g_autoptr (GHashTable) taken = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < clauses->len; i++)
    if (g_array_index (clauses, DsClause, i).target != NULL)
      g_hash_table_add (taken, (gpointer) g_array_index (clauses, DsClause, i).target);
  for (guint i = 0; i < clauses->len; i++)
    {
      DsClause clause = g_array_index (clauses, DsClause, i);
      const char *pattern = clause.target;
      guint count = 0;

      if (!is_pattern (draft, &clause))
        continue;
      for (guint k = 0; k < draft->n_inputs; k++)
        {
          clause.target = draft->inputs[k].tensor->name;
          if (draft->inputs[k].tensor->role == DS_ROLE_INPUT
              && g_pattern_match_simple (pattern, clause.target)
              && g_hash_table_add (taken, (gpointer) clause.target))
            g_array_insert_val (clauses, i + ++count, clause);
        }

      /* One that matches nothing stays, and is refused as a name. */
      if (count > 0)
        {
          g_array_remove_index (clauses, i);
          i += count - 1;
        }
    }
}
