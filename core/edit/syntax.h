/* The text of an edit, taken apart. Errors are DS_ERROR_BAD_EDIT. */
#pragma once

#include "model/graph.h"

#include <dimscope/edits.h>

/* The forms that the text of an edit can have. All but the first two may be lists. */
typedef enum
{
  DS_SYNTAX_NONE,
  DS_SYNTAX_CONDITION, /* total == past + seq */
  DS_SYNTAX_SHAPE,     /* image:1x3xHxW */
  DS_SYNTAX_DIM,       /* seq=128 */
  DS_SYNTAX_AXIS_DIM,  /* boxes:1=count, boxes:1=100 */
  DS_SYNTAX_AXIS_NAME, /* image:0=batch */
  DS_SYNTAX_LITERAL,   /* size=[224,224] */
  DS_SYNTAX_TYPE,      /* pooled=float[batch,4] */
  DS_SYNTAX_CHOICE,    /* ID=follow */
  DS_SYNTAX_NAME,      /* /head/Relu */
  DS_SYNTAX_NEW_NAME,  /* input.1=image */
} DsSyntax;

/* The elements of a --value, as typed. */
typedef struct
{
  int rank;
  const gint64 *dims;
  guint n_words;
  const char **words;
} DsLiteral;

/* What an edit says about one symbol or tensor. */
struct DsClause
{
  const char *text;   /* as typed */
  const char *target; /* NULL if a shape names no input */
  int axis;           /* may be negative */
  DsStatedDim dim;    /* a choice, or a new name, is its name */
  DsStatedType type;  /* a shape has no more than its rank and dims */
  DsLiteral literal;
};

/* An array of DsClause whose parts lie in `arena`. A text that is no list is one clause. The names that are
 * keys of `inputs`, which may be NULL, need no quotes, whatever they hold. */
GArray *ds_edit_parse (DsArena *arena, DsEditKind kind, const char *text, GHashTable *inputs, GError **error);

/* Sets a DS_ERROR_BAD_EDIT. Returns FALSE. */
gboolean ds_bad_edit (GError **error, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Puts the edit, as a flag, before the error's message. */
void ds_edit_prefix_error (GError **error, guint index, DsEditKind kind, const char *text);
