/* The list of edits, and its form as a command line. */
#include "base/i18n.h"
#include "edit/syntax.h"

#include <string.h>

typedef struct
{
  DsEditKind kind;
  char *text;
} Edit;

struct DsEdits
{
  GArray *items;
};

static const char *const flags[] = {
  [DS_EDIT_SET] = "set",         [DS_EDIT_SHAPE] = "shape",
  [DS_EDIT_VALUE] = "value",     [DS_EDIT_FREEZE_DEFAULTS] = "freeze-defaults",
  [DS_EDIT_DYNAMIC] = "dynamic", [DS_EDIT_NAME] = "name",
  [DS_EDIT_DECLARE] = "declare", [DS_EDIT_ASSUME] = "assume",
};

G_STATIC_ASSERT (G_N_ELEMENTS (flags) == DS_N_EDIT_KINDS);

const char *
ds_edit_kind_get_flag (DsEditKind kind)
{
  g_return_val_if_fail ((guint) kind < DS_N_EDIT_KINDS, NULL);
  return flags[kind];
}

static void
clear_edit (gpointer edit)
{
  g_free (((Edit *) edit)->text);
}

static void
append (DsEdits *edits, DsEditKind kind, const char *text)
{
  Edit edit = { kind, g_strdup (text) };

  g_array_append_val (edits->items, edit);
}

DsEdits *
ds_edits_new (void)
{
  DsEdits *edits = g_new (DsEdits, 1);

  edits->items = g_array_new (FALSE, FALSE, sizeof (Edit));
  g_array_set_clear_func (edits->items, clear_edit);
  return edits;
}

DsEdits *
ds_edits_copy (const DsEdits *edits)
{
  DsEdits *copy = ds_edits_new ();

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
  g_free (edits);
}

gboolean
ds_edits_add (DsEdits *edits, DsEditKind kind, const char *text, GError **error)
{
  g_return_val_if_fail ((guint) kind < DS_N_EDIT_KINDS, FALSE);

  g_autoptr (DsArena) arena = ds_arena_new ();
  const char *trimmed = g_strstrip (ds_arena_strdup (arena, text != NULL ? text : ""));

  if (!g_utf8_validate (trimmed, -1, NULL))
    return ds_bad_edit (error, _ ("The argument of --%s is not UTF-8 text."), flags[kind]);
  if (strpbrk (trimmed, "\r\n") != NULL)
    return ds_bad_edit (error, _ ("The argument of --%s must be on one line."), flags[kind]);

  g_autoptr (GArray) clauses = ds_edit_parse (arena, kind, trimmed, NULL, error);

  if (clauses == NULL)
    {
      ds_edit_prefix_error (error, kind, trimmed);
      return FALSE;
    }
  append (edits, kind, trimmed);
  return TRUE;
}

void
ds_edits_remove (DsEdits *edits, guint index)
{
  g_return_if_fail (index < edits->items->len);
  g_array_remove_index (edits->items, index);
}

guint
ds_edits_get_count (const DsEdits *edits)
{
  return edits->items->len;
}

const char *
ds_edits_get (const DsEdits *edits, guint index, DsEditKind *kind)
{
  g_return_val_if_fail (index < edits->items->len, NULL);

  const Edit *edit = &g_array_index (edits->items, Edit, index);

  if (kind != NULL)
    *kind = edit->kind;
  return edit->text;
}

static char *
quote_if_needed (const char *text)
{
  static const char harmless[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+.,:/=";

  return text[strspn (text, harmless)] == '\0' ? g_strdup (text) : g_shell_quote (text);
}

char *
ds_edits_to_arguments (const DsEdits *edits)
{
  GString *arguments = g_string_new (NULL);

  for (guint i = 0; i < edits->items->len; i++)
    {
      const Edit *edit = &g_array_index (edits->items, Edit, i);
      g_autofree char *quoted = quote_if_needed (edit->text);

      g_string_append_printf (arguments, "%s--%s", i > 0 ? " " : "", flags[edit->kind]);
      if (*quoted != '\0')
        g_string_append_printf (arguments, " %s", quoted);
    }
  return g_string_free (arguments, FALSE);
}
