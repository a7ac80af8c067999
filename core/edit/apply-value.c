/* --value: turns a small input into a constant. A value that holds symbols goes to surgery/tie.c. */
#include "edit/surgery/surgery.h"

#include <float.h>
#include <math.h>

static gboolean
parse_bool (const char *word, DsExpr *item, GError **error)
{
  gboolean is_true = g_ascii_strcasecmp (word, "true") == 0 || g_str_equal (word, "1");

  if (!is_true && g_ascii_strcasecmp (word, "false") != 0 && !g_str_equal (word, "0"))
    return ds_bad_edit (error, _ ("The input holds bool, so “%s” must be true or false."), word);
  *item = ds_int (is_true);
  return TRUE;
}

static gboolean
parse_integer (const char *word, DsElem elem, DsExpr *item, GError **error)
{
  int bits = MIN (ds_elem_bits (elem) - ds_elem_is_signed (elem), 63);
  gint64 most = G_MAXINT64 >> (63 - bits);
  gint64 least = ds_elem_is_signed (elem) ? -most - 1 : 0;
  gint64 number;

  if (!g_ascii_string_to_signed (word, 10, least, most, &number, NULL))
    return ds_bad_edit (
        error,
        _ ("The input holds %s, so “%s” must be a whole number from %lld to %lld, or the name of an input's dim."),
        ds_elem_name (elem), word, (long long) least, (long long) most);
  *item = ds_int (number);
  return TRUE;
}

static gboolean
parse_real (const char *word, DsElem elem, DsExpr *item, GError **error)
{
  const double most_float16 = 65504;
  double most = elem == DS_ELEM_DOUBLE ? DBL_MAX : elem == DS_ELEM_FLOAT16 ? most_float16 : FLT_MAX;
  char *end;
  double number = g_ascii_strtod (word, &end);

  if (*end != '\0' || isnan (number) || fabs (number) > most)
    return ds_bad_edit (error, _ ("The input holds %s, so “%s” must be a number that fits it."),
                        ds_elem_name (elem), word);
  *item = ds_real (elem == DS_ELEM_DOUBLE ? number : (float) number);
  return TRUE;
}

static gboolean
parse_item (const char *word, DsElem elem, DsExpr *item, GError **error)
{
  if (elem == DS_ELEM_BOOL)
    return parse_bool (word, item, error);
  if (ds_elem_is_integer (elem))
    return parse_integer (word, elem, item, error);
  return parse_real (word, elem, item, error);
}

/* Lists nested to the input's rank give the shape. A flat list fills the input's shape, in which one dim
 * may be open. */
static gboolean
fit_shape (const DsDraftInput *input, const DsLiteral *literal, DsShape shape)
{
  gboolean is_nested = literal->rank == shape.rank;
  DsExpr count = ds_int (1);
  int open_axis = -1;

  for (int axis = 0; axis < shape.rank; axis++)
    {
      gint64 stated = input->type.rank < 0 ? -1 : input->axes[axis].stated.size;

      if (is_nested && stated >= 0 && stated != literal->dims[axis])
        return FALSE;
      if (!is_nested && stated < 0)
        open_axis = axis;
      shape.dims[axis] = ds_int (is_nested ? literal->dims[axis] : stated < 0 ? 1 : stated);
      count = ds_mul (count, shape.dims[axis]);
    }
  if (open_axis >= 0 && ds_is_int (count) && count.constant > 0)
    shape.dims[open_axis] = ds_int (literal->n_words / count.constant);
  return (is_nested || literal->rank <= 1) && ds_shape_count_items (shape) == (int) literal->n_words;
}

static gboolean
fail_shape (const DsDraftInput *input, const DsLiteral *literal, GError **error)
{
  g_autoptr (GString) shape = g_string_new (NULL);

  for (int axis = 0; axis < input->type.rank; axis++)
    {
      g_string_append (shape, axis > 0 ? ", " : "");
      if (input->axes[axis].symbol != NULL)
        g_string_append (shape, input->axes[axis].symbol);
      else
        g_string_append_printf (shape, "%" G_GINT64_FORMAT, input->axes[axis].stated.size);
    }
  return ds_bad_edit (error,
                      ds_ngettext ("“%s” has the shape [%s], which this value of %u element does not fit.",
                                   "“%s” has the shape [%s], which this value of %u elements does not fit.",
                                   literal->n_words),
                      input->tensor->name, shape->str, literal->n_words);
}

gboolean
ds_apply_value (DsDraft *draft, const DsClause *clause, GError **error)
{
  DsDraftInput *input = ds_draft_find_input (draft, clause->target, error);
  const DsLiteral *literal = &clause->literal;
  gboolean has_names = FALSE;

  if (input == NULL)
    return FALSE;
  if (input->type.elem == DS_ELEM_UNKNOWN)
    return ds_bad_edit (error, _ ("“%s” has no type. State it first with --declare."), clause->target);
  if (!ds_elem_is_plain (input->type.elem))
    return ds_bad_edit (error, _ ("“%s” holds %s, and cannot be given a value."), clause->target,
                        ds_elem_name (input->type.elem));

  int rank = input->type.rank >= 0 ? input->type.rank : literal->rank;
  DsExpr *items = ds_arena_array (draft->arena, DsExpr, literal->n_words);
  DsValue value = {
    DS_KIND_TENSOR, input->type.elem, { rank, ds_arena_array (draft->arena, DsExpr, rank) }, items
  };

  if (!fit_shape (input, literal, value.shape))
    return fail_shape (input, literal, error);
  for (guint i = 0; i < literal->n_words; i++)
    if (value.elem != DS_ELEM_BOOL && ds_is_tied_word (draft, literal->words[i]))
      has_names = TRUE;
    else if (!parse_item (literal->words[i], value.elem, &items[i], error))
      return FALSE;
  if (has_names)
    return ds_order_tie (draft, input, clause, value.shape, error);
  for (int axis = 0; axis < input->type.rank; axis++)
    ds_draft_set_axis (draft, input, axis, (DsStatedDim){ value.shape.dims[axis].constant, NULL }, NULL);
  ds_premises_ensure (draft->premises, input->tensor)->constant =
      ds_arena_copy (draft->arena, &value, sizeof value);
  return TRUE;
}
