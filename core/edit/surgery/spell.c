/* Makes the edits of surgery from plain names, for programs. */
#include "edit/kinds.h"
#include "edit/surgery/surgery.h"

#include <string.h>

gboolean
ds_edits_add_named (DsEdits *edits, DsEditKind kind, const char *name, GError **error)
{
  g_return_val_if_fail (edits != NULL && name != NULL && (guint) kind < ds_edit_count_kinds (), FALSE);
  g_return_val_if_fail (ds_edit_rows[kind].syntax == DS_SYNTAX_NAME, FALSE);

  const char *quote = strpbrk (name, ",'\" \t") == NULL ? "" : strchr (name, '"') == NULL ? "\"" : "'";
  g_autofree char *text = g_strconcat (quote, name, quote, NULL);

  return ds_edits_add (edits, kind, text, error);
}

static void
remove_last_ends (DsEdits *edits)
{
  for (guint i = ds_edits_get_count (edits); i-- > 0;)
    {
      DsEditKind kind;

      ds_edits_get (edits, i, &kind);
      if (kind == DS_EDIT_TO)
        ds_edits_remove (edits, i);
      else if (ds_edit_rows[kind].pass != NULL && ds_edit_rows[kind].pass != &ds_cut_pass)
        return;
    }
}

gboolean
ds_edits_add_cut (DsEdits *edits, const char *const *from, const char *const *to, GError **error)
{
  g_return_val_if_fail (edits != NULL && from != NULL && to != NULL, FALSE);

  if (*to != NULL)
    remove_last_ends (edits);
  for (; *from != NULL; from++)
    if (!ds_edits_add_named (edits, DS_EDIT_FROM, *from, error))
      return FALSE;
  for (; *to != NULL; to++)
    if (!ds_edits_add_named (edits, DS_EDIT_TO, *to, error))
      return FALSE;
  return TRUE;
}
