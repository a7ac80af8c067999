/* The table of dim names, and the user's assumptions, which wait for the names that they use. */
#include "base/nearest.h"
#include "infer/state.h"

#include <string.h>

#define DEFINITION_PREFIX "dimscope.define."

/* Definitions refer to each other, and this bounds the recursion. */
#define MAX_DEFINITION_DEPTH 64

static gboolean
ends_with_number_after (const char *text, const char *marker)
{
  const char *end = text + strlen (text);
  const char *digits = end;
  gsize length = strlen (marker);

  while (digits > text && g_ascii_isdigit (digits[-1]))
    digits--;
  return digits < end && (gsize) (digits - text) >= length && strncmp (digits - length, marker, length) == 0;
}

/* Tools write unk__7, Pad_68_o0__d1 and Gemm540_dim_0; our own names are like the first. */
static DsNameKind
classify (const char *text)
{
  if (ends_with_number_after (text, "__") || ends_with_number_after (text, "__d")
      || (g_ascii_isupper (text[0]) && ends_with_number_after (text, "_dim_")))
    return strpbrk (text, "*%( ") ? DS_NAME_FORMULA : DS_NAME_GENERATED;
  return strpbrk (text, "+-*/%()<>=") || g_ascii_isdigit (text[0]) ? DS_NAME_FORMULA : DS_NAME_AUTHORED;
}

DsName *
ds_name_find (DsAnalysis *analysis, const char *text)
{
  DsName *name = g_hash_table_lookup (analysis->names, text);
  const DsStatedDim *edit;

  if (name)
    return name;
  name = ds_arena_array (analysis->arena, DsName, 1);
  *name = (DsName){ ds_arena_strdup (analysis->arena, text), classify (text), name, -1, .size = DS_UNKNOWN };
  g_hash_table_insert (analysis->names, (gpointer) name->text, name);

  edit = analysis->premises->symbols ? g_hash_table_lookup (analysis->premises->symbols, text) : NULL;
  name->edited = edit != NULL;
  if (edit && edit->name)
    name->renamed = ds_name_find (analysis, edit->name)->renamed;
  else if (edit)
    name->pinned = edit->size;
  return name;
}

void
ds_name_bind (DsAnalysis *analysis, DsName *name, DsExpr size)
{
  name->size = size;
  g_ptr_array_add (analysis->bound, name);
}

void
ds_names_undo (DsAnalysis *analysis, guint n_bound)
{
  for (guint i = n_bound; i < analysis->bound->len; i++)
    ((DsName *) analysis->bound->pdata[i])->size = DS_UNKNOWN;
  g_ptr_array_set_size (analysis->bound, (int) n_bound);
}

static DsExpr
look_up (const char *text, gpointer analysis, GError **error)
{
  DsExpr size = ds_name_get_size (analysis, ds_name_find (analysis, text));

  if (ds_is_unknown (size))
    g_set_error (error, DS_ERROR, DS_ERROR_REFUSED, "%s", text);
  return size;
}

static DsExpr
work_out (DsAnalysis *analysis, const DsName *name)
{
  g_autofree char *key = g_strconcat (DEFINITION_PREFIX, name->text, NULL);
  const char *definition = ds_model_find_metadata (analysis->model, key);

  if (definition)
    return ds_name_get_size (analysis, ds_name_find (analysis, definition));
  return name->kind == DS_NAME_FORMULA ? ds_parse (name->text, look_up, analysis, NULL) : DS_UNKNOWN;
}

DsExpr
ds_name_get_size (DsAnalysis *analysis, DsName *name)
{
  DsExpr size;

  name = name->renamed;
  if (name->pinned >= 0)
    return ds_int (name->pinned);
  if (!ds_is_unknown (name->size) || name->parsing || analysis->n_parsing == MAX_DEFINITION_DEPTH)
    return name->size;

  name->parsing = TRUE;
  analysis->n_parsing++;
  size = work_out (analysis, name);
  analysis->n_parsing--;
  name->parsing = FALSE;
  if (ds_is_unknown (size) || !ds_is_whole (size) || (ds_is_int (size) && size.constant < 0))
    return DS_UNKNOWN;
  ds_name_bind (analysis, name, size);
  return size;
}

typedef struct
{
  DsAnalysis *analysis;
  char *missing;
} Lookup;

static DsExpr
look_up_for_user (const char *text, gpointer data, GError **error)
{
  Lookup *lookup = data;
  DsExpr size = look_up (text, lookup->analysis, error);

  if (ds_is_unknown (size) && !lookup->missing)
    lookup->missing = g_strdup (text);
  return size;
}

static void
refuse_unknown_name (DsAnalysis *analysis, const char *assumption, const char *missing)
{
  DsNearest nearest = { missing };

  for (guint i = 0; i < analysis->bound->len; i++)
    ds_nearest_offer (&nearest, ((DsName *) analysis->bound->pdata[i])->text);
  if (nearest.best)
    g_set_error (&analysis->error, DS_ERROR, DS_ERROR_BAD_EDIT,
                 _ ("The assumption “%s” uses “%s”, which is no symbol of the model. The nearest is “%s”."),
                 assumption, missing, nearest.best);
  else
    g_set_error (&analysis->error, DS_ERROR, DS_ERROR_BAD_EDIT,
                 _ ("The assumption “%s” uses “%s”, but the model has no symbols."), assumption, missing);
}

/* FALSE if it must go on waiting. */
static gboolean
apply_assumption (DsAnalysis *analysis, const char *text, gboolean last)
{
  g_autoptr (GError) error = NULL;
  Lookup lookup = { analysis };
  DsExpr condition = ds_parse (text, look_up_for_user, &lookup, &error);
  g_autofree char *missing = lookup.missing;
  DsCondition stated = { ds_ne (condition, ds_int (0)), text };

  /* A cautious analysis lacks the names that the file declares. */
  if (missing && (!last || analysis->premises->is_cautious))
    return FALSE;
  if (missing)
    refuse_unknown_name (analysis, text, missing);
  else if (error)
    analysis->error = g_steal_pointer (&error);
  else if (ds_facts_add (analysis->algebra, stated.condition, DS_FACT_GIVEN, NULL))
    g_array_append_val (analysis->assumed, stated);
  else
    ds_problem_say (analysis, DS_REASON_CONFLICT, DS_SEVERITY_ERROR, NULL, NULL,
                    _ ("The assumption %s cannot hold with these dims."), text);
  return TRUE;
}

void
ds_apply_assumptions (DsAnalysis *analysis, gboolean last)
{
  GPtrArray *waiting = analysis->waiting_assumptions;

  for (guint i = 0; i < waiting->len && !analysis->error;)
    if (apply_assumption (analysis, waiting->pdata[i], last))
      g_ptr_array_remove_index (waiting, i);
    else
      i++;
}
