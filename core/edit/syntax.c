/* Splits an edit into clauses. A tensor's name may hold any character, so separators are sought from the
 * right, where only dims and numbers stand. */
#include "edit/syntax.h"

#include "base/i18n.h"
#include "base/limits.h"
#include "edit/words.h"
#include "expr/algebra.h"

#include <string.h>

gboolean
ds_bad_edit (GError **error, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (DS_ERROR, DS_ERROR_BAD_EDIT, format, arguments));
  va_end (arguments);
  return FALSE;
}

void
ds_edit_prefix_error (GError **error, DsEditKind kind, const char *text)
{
  g_prefix_error (error, "--%s %s: ", ds_edit_kind_get_flag (kind), text);
}

static const char *
skip_spaces (const char *text)
{
  return text + strspn (text, " \t");
}

/* The colon after the name of the input that `text` starts with, quoted or known; or NULL. */
static const char *
find_certain_colon (const char *text, const DsGraph *graph)
{
  const char *colon = NULL;

  text = skip_spaces (text);
  if (*text == '\'' || *text == '"')
    {
      const char *close = strchr (text + 1, *text);

      return close != NULL && *skip_spaces (close + 1) == ':' ? skip_spaces (close + 1) : NULL;
    }
  for (guint i = 0; graph != NULL && i < graph->n_inputs; i++)
    {
      const char *name = graph->inputs[i]->name;

      if (g_str_has_prefix (text, name) && text[strlen (name)] == ':'
          && (colon == NULL || text + strlen (name) > colon))
        colon = text + strlen (name);
    }
  return colon;
}

/* The colon between a name and its shape, or NULL if `text` is only a shape. */
static const char *
find_colon (const char *text, const DsGraph *graph)
{
  const char *colon = find_certain_colon (text, graph);

  if (colon == NULL)
    colon = strchr (text, ':');
  while (colon != NULL && ds_words_find (colon + 1, ':') < ds_words_find (colon + 1, ','))
    colon = ds_words_find (colon + 1, ':');
  return colon;
}

/* Commas part both inputs and dims, so a shape runs on until a comma that a name and a colon follow. */
static const char *
find_end_of_shape (const char *shape, const DsGraph *graph)
{
  const char *end = ds_words_find (shape, ',');
  gboolean is_closed = strchr ("[(", *skip_spaces (shape)) != NULL || ds_words_find (shape, 'x') < end;

  if (is_closed && strchr (end, ':') != NULL)
    return end;
  while (*end != '\0' && find_certain_colon (end + 1, graph) == NULL
         && ds_words_find (end + 1, ':') >= ds_words_find (end + 1, ','))
    end = ds_words_find (end + 1, ',');
  return end;
}

static gboolean
parse_shapes (DsArena *arena, const char *text, const DsGraph *graph, GArray *clauses, GError **error)
{
  do
    {
      const char *colon = find_colon (text, graph);
      const char *shape = colon != NULL ? colon + 1 : text;
      const char *end = find_end_of_shape (shape, graph);
      DsClause clause = { .target = colon != NULL ? ds_words_unquote (arena, text, colon) : NULL };

      if (!ds_words_parse_shape (arena, ds_words_cut (arena, shape, end), &clause.type, error))
        return FALSE;
      g_array_append_val (clauses, clause);
      text = *end == '\0' ? end : end + 1;
    }
  while (*text != '\0');
  return TRUE;
}

/* The last equals sign that is not inside the brackets or the quotes of the right-hand side; or NULL. */
static const char *
find_equals (const char *text)
{
  int depth = 0;
  char quote = '\0';

  for (gsize i = strlen (text); i-- > 0;)
    {
      if (quote != '\0')
        quote = text[i] == quote ? '\0' : quote;
      else if (text[i] == '\'' || text[i] == '"')
        quote = text[i];
      else if (text[i] == ']' || text[i] == ')')
        depth++;
      else if (text[i] == '[' || text[i] == '(')
        depth--;
      else if (text[i] == '=' && depth <= 0)
        return text + i;
    }
  return NULL;
}

static gboolean
fail_form (DsEditKind kind, GError **error)
{
  static const char *const examples[] = {
    [DS_EDIT_SET] = "seq=128",
    [DS_EDIT_VALUE] = "size=[224,224]",
    [DS_EDIT_DYNAMIC] = "image:0=batch",
    [DS_EDIT_NAME] = "boxes:1=count",
    [DS_EDIT_DECLARE] = "pooled=float[batch,4]",
  };

  return ds_bad_edit (error, _ ("This edit must have the form of %s."), examples[kind]);
}

/* Reads "TENSOR:AXIS", which ends at `end`. */
static gboolean
parse_axis (DsArena *arena, const char *text, const char *end, DsClause *clause)
{
  const char *colon = g_strrstr_len (text, end - text, ":");
  gint64 axis;

  if (colon == NULL
      || !g_ascii_string_to_signed (ds_words_cut (arena, colon + 1, end), 10, -DS_MAX_RANK, DS_MAX_RANK - 1,
                                    &axis, NULL))
    return FALSE;
  clause->target = ds_words_unquote (arena, text, colon);
  clause->axis = (int) axis;
  return TRUE;
}

static gboolean
parse_assignment (DsArena *arena, DsEditKind kind, const char *text, GArray *clauses, GError **error)
{
  const char *equals = find_equals (text);
  DsClause clause = { 0 };
  gboolean ok;

  if (equals == NULL)
    return fail_form (kind, error);
  if (kind != DS_EDIT_DYNAMIC && kind != DS_EDIT_NAME)
    clause.target = ds_words_unquote (arena, text, equals);
  else if (!parse_axis (arena, text, equals, &clause))
    return fail_form (kind, error);
  if (*clause.target == '\0')
    return fail_form (kind, error);

  const char *right = ds_words_cut (arena, equals + 1, equals + strlen (equals));

  if (kind == DS_EDIT_VALUE)
    ok = ds_words_parse_literal (arena, right, &clause.literal, error);
  else if (kind == DS_EDIT_DECLARE)
    ok = ds_words_parse_type (arena, right, &clause.type, error);
  else if (!ds_words_parse_dim (arena, right, &clause.dim, error))
    ok = FALSE;
  else if (kind == DS_EDIT_DYNAMIC && clause.dim.name == NULL)
    ok = ds_bad_edit (error, _ ("A dynamic axis needs a name, and %s is none."), right);
  else
    ok = clause.dim.size >= 0 || clause.dim.name != NULL || fail_form (kind, error);
  g_array_append_val (clauses, clause);
  return ok;
}

/* Commas part clauses only if each piece is one. Otherwise they belong to a name or a value. */
static gboolean
parse_assignments (DsArena *arena, DsEditKind kind, const char *text, GArray *clauses, GError **error)
{
  for (const char *start = text, *end;; start = end + 1)
    {
      end = ds_words_find (start, ',');
      if (!parse_assignment (arena, kind, ds_words_cut (arena, start, end), clauses, NULL))
        break;
      if (*end == '\0')
        return TRUE;
    }
  g_array_set_size (clauses, 0);
  return parse_assignment (arena, kind, text, clauses, error);
}

static DsExpr
make_any_symbol (const char *name, gpointer algebra, GError **error)
{
  return ds_symbol_new (algebra, DS_SYMBOL_INPUT, name, NULL);
}

static gboolean
check_condition (const char *text, GError **error)
{
  g_autoptr (DsAlgebra) algebra = ds_algebra_new ();
  g_autoptr (GError) failure = NULL;

  ds_parse (text, make_any_symbol, algebra, &failure);
  if (failure != NULL)
    return ds_bad_edit (error, "%s", failure->message);
  if (strpbrk (text, "=<>") == NULL)
    return ds_bad_edit (error, _ ("An assumption is a comparison, such as total == past + seq."));
  return TRUE;
}

static gboolean
parse_clauses (DsArena *arena, DsEditKind kind, const char *text, const DsGraph *graph, GArray *clauses,
               GError **error)
{
  switch (kind)
    {
    case DS_EDIT_FREEZE_DEFAULTS:
      return *text == '\0' || ds_bad_edit (error, _ ("This edit takes no argument."));
    case DS_EDIT_ASSUME:
      return check_condition (text, error);
    case DS_EDIT_SHAPE:
      return parse_shapes (arena, text, graph, clauses, error);
    default:
      return parse_assignments (arena, kind, text, clauses, error);
    }
}

GArray *
ds_edit_parse (DsArena *arena, DsEditKind kind, const char *text, const DsGraph *graph, GError **error)
{
  g_autoptr (GArray) clauses = g_array_new (FALSE, FALSE, sizeof (DsClause));

  return parse_clauses (arena, kind, text, graph, clauses, error) ? g_steal_pointer (&clauses) : NULL;
}
