/* Splits an edit into clauses. A tensor's name may hold any character, so separators are sought from the
 * right, where only dims and numbers stand. */
#include "edit/syntax.h"

#include "base/error.h"
#include "base/i18n.h"
#include "base/limits.h"
#include "edit/kinds.h"
#include "edit/words.h"
#include "expr/algebra.h"

#include <string.h>

enum
{
  LONGEST_UNQUOTED_NAME = 512, /* that may hold commas, so that a long list takes no quadratic time */
};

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
ds_edit_prefix_error (GError **error, guint index, DsEditKind kind, const char *text)
{
  if (error != NULL)
    ds_error_blame_edit (*error, index);
  g_prefix_error (error, "--%s %s: ", ds_edit_kind_get_flag (kind), text);
}

static DsClause
start_clause (const char *text)
{
  return (DsClause){ text, .dim.size = -1, .type.rank = -1 };
}

static const char *
skip_spaces (const char *text)
{
  return text + strspn (text, " \t");
}

/* The colon after the name of the input that `text` starts with, quoted or known; or NULL. */
static const char *
find_certain_colon (const char *text, GHashTable *inputs)
{
  const char *colon = NULL;

  text = skip_spaces (text);
  if (*text == '\'' || *text == '"')
    {
      const char *close = strchr (text + 1, *text);

      return close != NULL && *skip_spaces (close + 1) == ':' ? skip_spaces (close + 1) : NULL;
    }
  for (const char *next = text; inputs != NULL && (next = strchr (next, ':')) != NULL; next++)
    {
      if (next - text > LONGEST_UNQUOTED_NAME)
        break;

      g_autofree char *name = g_strndup (text, next - text);

      colon = g_hash_table_contains (inputs, name) ? next : colon;
    }
  return colon;
}

/* The colon between a name and its shape, or NULL if `text` is only a shape. */
static const char *
find_colon (const char *text, GHashTable *inputs)
{
  const char *colon = find_certain_colon (text, inputs);

  if (colon == NULL)
    colon = strchr (text, ':');
  while (colon != NULL && *skip_spaces (colon + 1) != '['
         && ds_words_find (colon + 1, ':') < ds_words_find (colon + 1, ','))
    colon = ds_words_find (colon + 1, ':');
  return colon;
}

/* Commas part both inputs and dims, so a shape runs on until a comma that a name and a colon follow. */
static const char *
find_end_of_shape (const char *shape, GHashTable *inputs)
{
  const char *end = ds_words_find (shape, ',');
  const char *gap = ds_words_find (skip_spaces (shape), ' ');
  gboolean is_closed = strchr ("[(", *skip_spaces (shape)) != NULL || ds_words_find (shape, 'x') < end;

  /* Polygraphy parts its inputs by spaces. */
  if (*skip_spaces (shape) == '[' && *gap != '\0' && gap < end && strchr (gap, ':') != NULL
      && *skip_spaces (gap) != ',')
    return gap;
  if (is_closed && strchr (end, ':') != NULL)
    return end;
  while (*end != '\0' && find_certain_colon (end + 1, inputs) == NULL
         && ds_words_find (end + 1, ':') >= ds_words_find (end + 1, ','))
    end = ds_words_find (end + 1, ',');
  return end;
}

static gboolean
parse_shapes (DsArena *arena, const char *text, GHashTable *inputs, GArray *clauses, GError **error)
{
  do
    {
      const char *colon = find_colon (text, inputs);
      const char *shape = colon != NULL ? colon + 1 : text;
      const char *end = find_end_of_shape (shape, inputs);
      const char *dims = ds_words_cut (arena, shape, end);
      DsClause clause = start_clause (ds_words_cut (arena, text, end));

      clause.target = colon != NULL ? ds_words_unquote (arena, text, colon) : NULL;
      /* trtexec takes a name with nothing after it for a scalar. */
      if (!ds_words_parse_shape (arena, colon != NULL && *dims == '\0' ? "scalar" : dims, &clause.type,
                                 error))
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
  return ds_bad_edit (error, _ ("This edit must have the form of %s."), ds_edit_rows[kind].example);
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
parse_choice (const char *text, DsClause *clause, GError **error)
{
  if (g_ascii_strcasecmp (text, "follow") == 0)
    clause->dim.name = "follow";
  else if (g_ascii_strcasecmp (text, "keep") == 0)
    clause->dim.name = "keep";
  else
    return ds_bad_edit (error, _ ("A decision is follow or keep, not “%s”."), text);
  return TRUE;
}

static gboolean
parse_right_side (DsArena *arena, DsEditKind kind, const char *text, DsClause *clause, GError **error)
{
  switch (ds_edit_rows[kind].syntax)
    {
    case DS_SYNTAX_LITERAL:
      return ds_words_parse_literal (arena, text, &clause->literal, error);
    case DS_SYNTAX_TYPE:
      return ds_words_parse_type (arena, text, &clause->type, error);
    case DS_SYNTAX_CHOICE:
      return parse_choice (text, clause, error);
    case DS_SYNTAX_NEW_NAME:
      clause->dim.name = ds_words_unquote (arena, text, text + strlen (text));
      return *clause->dim.name != '\0' || fail_form (kind, error);
    case DS_SYNTAX_AXIS_NAME:
      return ds_words_parse_dim (arena, text, &clause->dim, error)
             && (clause->dim.name != NULL
                 || ds_bad_edit (error, _ ("A dynamic axis needs a name, and %s is none."), text));
    default:
      return ds_words_parse_dim (arena, text, &clause->dim, error)
             && (clause->dim.size >= 0 || clause->dim.name != NULL || fail_form (kind, error));
    }
}

static gboolean
parse_assignment (DsArena *arena, DsEditKind kind, const char *text, GArray *clauses, GError **error)
{
  DsSyntax syntax = ds_edit_rows[kind].syntax;
  const char *equals = syntax == DS_SYNTAX_CHOICE ? strrchr (text, '=') : find_equals (text);
  DsClause clause = start_clause (text);

  if (equals == NULL)
    return fail_form (kind, error);
  if (syntax != DS_SYNTAX_AXIS_DIM && syntax != DS_SYNTAX_AXIS_NAME)
    clause.target = ds_words_unquote (arena, text, equals);
  else if (!parse_axis (arena, text, equals, &clause))
    return fail_form (kind, error);
  if (*clause.target == '\0')
    return fail_form (kind, error);
  if (!parse_right_side (arena, kind, ds_words_cut (arena, equals + 1, equals + strlen (equals)), &clause,
                         error))
    return FALSE;
  g_array_append_val (clauses, clause);
  return TRUE;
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

static gboolean
parse_names (DsArena *arena, DsEditKind kind, const char *text, GHashTable *known, GArray *clauses,
             GError **error)
{
  gboolean is_one_name = known != NULL && g_hash_table_contains (known, text);

  for (const char *start = text, *end;; start = end + 1)
    {
      end = is_one_name ? start + strlen (start) : ds_words_find (start, ',');

      DsClause clause = start_clause (ds_words_cut (arena, start, end));

      clause.target = is_one_name ? text : ds_words_unquote (arena, start, end);
      if (*clause.target == '\0')
        return fail_form (kind, error);
      g_array_append_val (clauses, clause);
      if (*end == '\0')
        return TRUE;
    }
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
parse_clauses (DsArena *arena, DsEditKind kind, const char *text, GHashTable *inputs, GArray *clauses,
               GError **error)
{
  DsClause whole = start_clause (text);

  switch (ds_edit_rows[kind].syntax)
    {
    case DS_SYNTAX_NONE:
      g_array_append_val (clauses, whole);
      return *text == '\0' || ds_bad_edit (error, _ ("This edit takes no argument."));
    case DS_SYNTAX_CONDITION:
      g_array_append_val (clauses, whole);
      return check_condition (text, error);
    case DS_SYNTAX_NAME:
      return parse_names (arena, kind, text, inputs, clauses, error);
    case DS_SYNTAX_SHAPE:
      return parse_shapes (arena, text, inputs, clauses, error);
    default:
      return parse_assignments (arena, kind, text, clauses, error);
    }
}

GArray *
ds_edit_parse (DsArena *arena, DsEditKind kind, const char *text, GHashTable *inputs, GError **error)
{
  g_autoptr (GArray) clauses = g_array_new (FALSE, FALSE, sizeof (DsClause));

  text = ds_arena_strdup (arena, text);
  return parse_clauses (arena, kind, text, inputs, clauses, error) ? g_steal_pointer (&clauses) : NULL;
}
