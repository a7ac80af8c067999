/* A list of edits. Each is a kind and a text, as on the command line; later ones build on earlier ones. */
#pragma once

#include <dimscope/types.h>

G_BEGIN_DECLS

typedef enum
{
  DS_EDIT_SET,             /* seq=128, unk__3=batch */
  DS_EDIT_SHAPE,           /* image:1x3xHxW,mask:[1,max_len] */
  DS_EDIT_VALUE,           /* size=[224,224] */
  DS_EDIT_FREEZE_DEFAULTS, /* has no text */
  DS_EDIT_DYNAMIC,         /* image:0=batch */
  DS_EDIT_NAME,            /* boxes:1=count */
  DS_EDIT_DECLARE,         /* pooled=float[batch,4] */
  DS_EDIT_ASSUME,          /* total == past + seq */
} DsEditKind;

/**
 * ds_edit_kind_get_flag:
 *
 * Returns: (transfer none): the command line's flag without its dashes, such as "set"
 */
DS_PUBLIC const char *ds_edit_kind_get_flag (DsEditKind kind);

/**
 * ds_edits_new:
 *
 * Returns: (transfer full): an empty list
 */
DS_PUBLIC DsEdits *ds_edits_new (void);

/**
 * ds_edits_copy:
 *
 * Returns: (transfer full): a list with the same edits
 */
DS_PUBLIC DsEdits *ds_edits_copy (const DsEdits *edits);

/**
 * ds_edits_free:
 *
 * Frees the list.
 */
DS_PUBLIC void ds_edits_free (DsEdits *edits);

/**
 * ds_edits_add:
 * @text: (nullable): the flag's argument
 *
 * Appends an edit. Only its form is checked here: ds_analysis_new() checks it against a model.
 *
 * Returns: %FALSE with @error set if @text is malformed
 */
DS_PUBLIC gboolean ds_edits_add (DsEdits *edits, DsEditKind kind, const char *text, GError **error);

/**
 * ds_edits_remove:
 *
 * Removes one edit.
 */
DS_PUBLIC void ds_edits_remove (DsEdits *edits, guint index);

/**
 * ds_edits_get_count:
 *
 * Returns: the number of edits
 */
DS_PUBLIC guint ds_edits_get_count (const DsEdits *edits);

/**
 * ds_edits_get:
 * @kind: (out) (optional): the edit's kind
 *
 * Returns: (transfer none): the edit's text
 */
DS_PUBLIC const char *ds_edits_get (const DsEdits *edits, guint index, DsEditKind *kind);

/**
 * ds_edits_load:
 *
 * Appends all the edits in a file, or none of them.
 *
 * Returns: %FALSE with @error set on failure
 */
DS_PUBLIC gboolean ds_edits_load (DsEdits *edits, const char *path, GError **error);

/**
 * ds_edits_save:
 *
 * Writes the edits to a file, atomically.
 *
 * Returns: %FALSE with @error set on failure
 */
DS_PUBLIC gboolean ds_edits_save (const DsEdits *edits, const char *path, GError **error);

/**
 * ds_edits_to_arguments:
 *
 * Returns: (transfer full): the edits as flags of dimscope-cli, quoted for a POSIX shell
 */
DS_PUBLIC char *ds_edits_to_arguments (const DsEdits *edits);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsEdits, ds_edits_free)

G_END_DECLS
