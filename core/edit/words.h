/* The small pieces that edits are typed in: names, dims, types and lists of numbers. */
#pragma once

#include "edit/syntax.h"

/* The text from `start` up to `end`, without the spaces around it. */
char *ds_words_cut (DsArena *arena, const char *start, const char *end);

/* Likewise, and without a pair of quotes around it. */
char *ds_words_unquote (DsArena *arena, const char *start, const char *end);

/* The first `wanted` outside brackets and quotes, or else the end of the text. */
const char *ds_words_find (const char *text, char wanted);

/* A size, a name, a formula, or "?" for none. */
gboolean ds_words_parse_dim (DsArena *arena, const char *text, DsStatedDim *dim, GError **error);

/* 1x3xHxW, 1,3,H,W or [1, 3, H, W]. Sets the rank and the dims of `type`. */
gboolean ds_words_parse_shape (DsArena *arena, const char *text, DsStatedType *type, GError **error);

/* float[batch,4], sequence(float[n]) or map(int64, float). */
gboolean ds_words_parse_type (DsArena *arena, const char *text, DsStatedType *type, GError **error);

/* 3, true, [224, 224] or [[1, 2], [3, 4]]. */
gboolean ds_words_parse_literal (DsArena *arena, const char *text, DsLiteral *literal, GError **error);

/* Whether a dim's name is arithmetic, such as "past + seq". */
gboolean ds_words_is_formula (const char *name);
