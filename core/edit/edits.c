/* The list of edits, and its form as a command line. */
#include "edit/edits.h"

#include "base/i18n.h"
#include "edit/syntax.h"

#include <string.h>

typedef struct
{
  DsEditKind kind;
  char *text;
  DsArena *arena; /* holds the clauses, once they have been asked for */
  guint n_clauses;
  const DsClause **clauses;
} Edit;

struct DsEdits
{
  GArray *items;
  DsPassCache *cache;
};

G_DEFINE_BOXED_TYPE (DsEdits, ds_edits, ds_edits_copy, ds_edits_free)

static void
clear_edit (gpointer data)
{
  Edit *edit = data;

  g_free (edit->text);
  g_clear_pointer (&edit->arena, ds_arena_free);
}

static void
append (DsEdits *edits, DsEditKind kind, const char *text)
{
  Edit edit = { kind, g_strdup (text) };

  g_array_append_val (edits->items, edit);
}

static DsEdits *
edits_new (DsPassCache *cache)
{
  DsEdits *edits = g_new (DsEdits, 1);

  edits->items = g_array_new (FALSE, FALSE, sizeof (Edit));
  edits->cache = cache;
  g_array_set_clear_func (edits->items, clear_edit);
  return edits;
}

DsEdits *
ds_edits_new (void)
{
  return edits_new (ds_pass_cache_new ());
}

DsEdits *
ds_edits_copy (const DsEdits *edits)
{
  g_return_val_if_fail (edits != NULL, NULL);

  DsEdits *copy = edits_new (ds_pass_cache_ref (edits->cache));

  for (guint i = 0; i < edits->items->len; i++)
    {
      const Edit *edit = &g_array_index (edits->items, Edit, i);

      append (copy, edit->kind, edit->text);
    }
  return copy;
}

void
ds_edits_free (DsEdits *edits)
{
  if (edits == NULL)
    return;
  g_array_unref (edits->items);
  ds_pass_cache_unref (edits->cache);
  g_free (edits);
}

DsPassCache *
ds_edits_get_cache (const DsEdits *edits)
{
  return edits->cache;
}

gboolean
ds_edits_add (DsEdits *edits, DsEditKind kind, const char *text, GError **error)
{
  g_return_val_if_fail (edits != NULL && (guint) kind < ds_edit_count_kinds (), FALSE);

  g_autoptr (DsArena) arena = ds_arena_new ();
  const char *trimmed = g_strstrip (ds_arena_strdup (arena, text != NULL ? text : ""));

  if (!g_utf8_validate (trimmed, -1, NULL))
    return ds_bad_edit (error, _ ("The argument of --%s is not UTF-8 text."), ds_edit_kind_get_flag (kind));
  if (strpbrk (trimmed, "\r\n") != NULL)
    return ds_bad_edit (error, _ ("The argument of --%s must be on one line."), ds_edit_kind_get_flag (kind));

  g_autoptr (GArray) clauses = ds_edit_parse (arena, kind, trimmed, NULL, error);

  if (clauses == NULL)
    {
      ds_edit_prefix_error (error, edits->items->len, kind, trimmed);
      return FALSE;
    }
  append (edits, kind, trimmed);
  return TRUE;
}

void
ds_edits_remove (DsEdits *edits, guint index)
{
  g_return_if_fail (edits != NULL && index < edits->items->len);
  g_array_remove_index (edits->items, index);
}

guint
ds_edits_get_count (const DsEdits *edits)
{
  g_return_val_if_fail (edits != NULL, 0);
  return edits->items->len;
}

const char *
ds_edits_get (const DsEdits *edits, guint index, DsEditKind *kind)
{
  g_return_val_if_fail (edits != NULL && index < edits->items->len, NULL);

  const Edit *edit = &g_array_index (edits->items, Edit, index);

  if (kind != NULL)
    *kind = edit->kind;
  return edit->text;
}

const DsClause *const *
ds_edits_get_clauses (const DsEdits *edits, guint index, guint *count)
{
  g_return_val_if_fail (count != NULL, NULL);
  *count = 0;
  g_return_val_if_fail (edits != NULL && index < edits->items->len, NULL);

  Edit *edit = &g_array_index (edits->items, Edit, index);

  if (edit->arena == NULL)
    {
      edit->arena = ds_arena_new ();

      g_autoptr (GArray) clauses = ds_edit_parse (edit->arena, edit->kind, edit->text, NULL, NULL);

      edit->n_clauses = clauses != NULL ? clauses->len : 0;
      edit->clauses = ds_arena_array (edit->arena, const DsClause *, edit->n_clauses);
      for (guint i = 0; i < edit->n_clauses; i++)
        edit->clauses[i] =
            ds_arena_copy (edit->arena, &g_array_index (clauses, DsClause, i), sizeof (DsClause));
    }
  *count = edit->n_clauses;
  return edit->clauses;
}

void
ds_edits_remove_clause (DsEdits *edits, guint index, guint clause)
{
  guint count;
  const DsClause *const *clauses = ds_edits_get_clauses (edits, index, &count);

  g_return_if_fail (clause < count);
  if (count == 1)
    {
      ds_edits_remove (edits, index);
      return;
    }

  Edit *edit = &g_array_index (edits->items, Edit, index);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < count; i++)
    if (i != clause)
      g_string_append_printf (text, "%s%s", text->len > 0 ? "," : "", clauses[i]->text);
  clear_edit (edit);
  edit->text = g_string_free (text, FALSE);
}

char *
ds_edits_to_arguments (const DsEdits *edits)
{
  g_return_val_if_fail (edits != NULL, NULL);

  GString *arguments = g_string_new (NULL);

  for (guint i = 0; i < edits->items->len; i++)
    {
      const Edit *edit = &g_array_index (edits->items, Edit, i);
      g_autofree char *quoted = ds_quote_argument (edit->text);

      g_string_append_printf (arguments, "%s--%s", i > 0 ? " " : "", ds_edit_kind_get_flag (edit->kind));
      if (*edit->text != '\0')
        g_string_append_printf (arguments, " %s", quoted);
    }
  return g_string_free (arguments, FALSE);
}
