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
  DS_EDIT_DECIDE,          /* ID=follow, ID=keep */
  DS_EDIT_FROM,            /* features */
  DS_EDIT_TO,              /* boxes,scores */
  DS_EDIT_ADD_OUTPUT,      /* hidden */
  DS_EDIT_RENAME,          /* input.1=image */
  DS_EDIT_BYPASS,          /* /head/Dropout */
} DsEditKind;

typedef enum
{
  DS_EDIT_TEXT_EXAMPLE,    /* "seq=128"; none if the kind takes no text */
  DS_EDIT_TEXT_SUMMARY,    /* a line of help */
  DS_EDIT_TEXT_INVITATION, /* for a button or a menu: "Set the Symbol…" */
  DS_EDIT_TEXT_TITLE,      /* of a question: "Set a Symbol" */
  DS_EDIT_TEXT_HINT,       /* a sentence on what to answer; none if the kind takes no text */
} DsEditText;

#define DS_TYPE_EDITS (ds_edits_get_type ())
DS_PUBLIC GType ds_edits_get_type (void);

/**
 * ds_edit_count_kinds:
 *
 * Returns: the number of values that #DsEditKind has in the library that is running
 */
DS_PUBLIC guint ds_edit_count_kinds (void);

/**
 * ds_edit_kind_get_flag:
 *
 * Returns: (transfer none): the command line's flag without its dashes, such as "set"
 */
DS_PUBLIC const char *ds_edit_kind_get_flag (DsEditKind kind);

/**
 * ds_edit_kind_from_flag:
 * @flag: with or without its dashes
 * @kind: (out): the kind that has that flag
 *
 * Returns: %FALSE with @error naming the nearest flag, if there is no such kind
 */
DS_PUBLIC gboolean ds_edit_kind_from_flag (const char *flag, DsEditKind *kind, GError **error);

/**
 * ds_edit_kind_get_text:
 *
 * Returns: (transfer none) (nullable): words for people, in their language
 */
DS_PUBLIC const char *ds_edit_kind_get_text (DsEditKind kind, DsEditText which);

/**
 * ds_edit_kind_format_label:
 * @text: an edit's text
 *
 * Returns: (transfer full): the edit for people, such as "Set seq=128"
 */
DS_PUBLIC char *ds_edit_kind_format_label (DsEditKind kind, const char *text);

/**
 * ds_edits_new:
 *
 * Returns: (transfer full): an empty list
 */
DS_PUBLIC DsEdits *ds_edits_new (void);

/**
 * ds_edits_copy:
 *
 * A list remembers how its edits last rewrote a model, and shares that with its copies. So change or copy one
 * list, rather than make a new one, and an analysis after a new pin only infers again.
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
 * ds_edits_add_named:
 * @kind: one whose text is a name, such as %DS_EDIT_FROM or %DS_EDIT_BYPASS
 * @name: of a tensor or a node, as it is. It gets the quotes that it needs.
 *
 * Returns: %FALSE with @error set if the name cannot stand in an edit
 */
DS_PUBLIC gboolean ds_edits_add_named (DsEdits *edits, DsEditKind kind, const char *name, GError **error);

/**
 * ds_edits_add_cut:
 * @from: (array zero-terminated=1): the tensors that become inputs
 * @to: (array zero-terminated=1): those that become the only outputs; if there is none, the outputs stay
 *
 * Appends the edits that cut the model as @edits leave it. They take the place of those %DS_EDIT_TO edits
 * that would otherwise add to the outputs.
 *
 * Returns: %FALSE with @error set if a name cannot stand in an edit
 */
DS_PUBLIC gboolean ds_edits_add_cut (DsEdits *edits, const char *const *from, const char *const *to,
                                     GError **error);

/**
 * ds_edits_add_resize:
 * @analysis: of the model with @edits
 * @inputs: (array length=count): inputs of the model
 * @shape: such as "[batch, 3, 256, ?]", where "?" leaves an axis alone
 *
 * Appends the edits that give each of @inputs that shape, with a model that still works. Unlike a
 * %DS_EDIT_SHAPE edit, it frees each fixed axis that changes, and pins it again if it is to be a number.
 *
 * Returns: %FALSE with @error set, and nothing appended, if @shape is malformed
 */
DS_PUBLIC gboolean ds_edits_add_resize (DsEdits *edits, const DsAnalysis *analysis,
                                        const DsTensor *const *inputs, guint count, const char *shape,
                                        GError **error);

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
 * ds_edits_get_clauses:
 * @count: (out): the number of clauses
 *
 * A clause is what an edit says about one symbol or tensor: "batch=1,seq=128" has two.
 *
 * Returns: (transfer none) (array length=count): the clauses of one edit, which last until it is changed
 */
DS_PUBLIC const DsClause *const *ds_edits_get_clauses (const DsEdits *edits, guint index, guint *count);

/**
 * ds_edits_remove_clause:
 *
 * Removes one clause of an edit, and the edit with its last clause.
 */
DS_PUBLIC void ds_edits_remove_clause (DsEdits *edits, guint index, guint clause);

/**
 * ds_clause_get_target:
 *
 * Returns: (transfer none) (nullable): the symbol, tensor or decision that the clause is about, without
 *   quotes; %NULL for a shape that names no input
 */
DS_PUBLIC const char *ds_clause_get_target (const DsClause *clause);

/**
 * ds_clause_get_axis:
 *
 * Returns: the axis in a clause such as "image:0=batch", which may be negative; 0 for other clauses
 */
DS_PUBLIC int ds_clause_get_axis (const DsClause *clause);

/**
 * ds_clause_get_size:
 *
 * Returns: the size in a clause such as "seq=128", or else -1
 */
DS_PUBLIC gint64 ds_clause_get_size (const DsClause *clause);

/**
 * ds_clause_get_name:
 *
 * Returns: (transfer none) (nullable): the name in a clause such as "unk__3=batch", or a decision's "follow"
 *   or "keep"
 */
DS_PUBLIC const char *ds_clause_get_name (const DsClause *clause);

/**
 * ds_clause_get_rank:
 *
 * Returns: the rank of the shape in a clause such as "image:1x3xHxW" or "y=float[n,4]", or else -1
 */
DS_PUBLIC int ds_clause_get_rank (const DsClause *clause);

/**
 * ds_clause_get_dim:
 * @axis: below ds_clause_get_rank()
 * @size: (out) (optional): the dim if it is a number, or else -1
 *
 * Returns: (transfer none) (nullable): the dim's name, if it has one
 */
DS_PUBLIC const char *ds_clause_get_dim (const DsClause *clause, int axis, gint64 *size);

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

/**
 * ds_quote_argument:
 * @text: any bytes, such as a path
 *
 * Returns: (transfer full): @text as one word for a POSIX shell, in UTF-8 and without control characters
 */
DS_PUBLIC char *ds_quote_argument (const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsEdits, ds_edits_free)

G_END_DECLS
