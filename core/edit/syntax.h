/* The text of an edit, taken apart. Errors are DS_ERROR_BAD_EDIT. */
#pragma once

#include "model/graph.h"

#include <dimscope/edits.h>

#define DS_N_EDIT_KINDS (DS_EDIT_ASSUME + 1U)

/* The elements of a --value, as typed. */
typedef struct
{
  int rank;
  const gint64 *dims;
  guint n_words;
  const char **words;
} DsLiteral;

/* What an edit says about one symbol or tensor. */
typedef struct
{
  const char *target; /* NULL if --shape names no input */
  int axis;           /* of --dynamic and --name; may be negative */
  DsStatedDim dim;    /* of those two and --set */
  DsStatedType type;  /* of --shape and --declare */
  DsLiteral literal;  /* of --value */
} DsClause;

/* An array of DsClause whose parts lie in `arena`. With `graph`, the names of its inputs need no quotes,
 * whatever they hold. */
GArray *ds_edit_parse (DsArena *arena, DsEditKind kind, const char *text, const DsGraph *graph,
                       GError **error);

/* Sets a DS_ERROR_BAD_EDIT. Returns FALSE. */
gboolean ds_bad_edit (GError **error, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Puts the edit, as a flag, before the error's message. */
void ds_edit_prefix_error (GError **error, DsEditKind kind, const char *text);
