/* The home of one analysis's expressions: its symbols, the facts about them, and their text. */
#pragma once

#include "expr/expr.h"

DsAlgebra *ds_algebra_new (void);
void ds_algebra_free (DsAlgebra *algebra);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsAlgebra, ds_algebra_free)

/* The forms that it has looked up and evaluated, as a measure of time that needs no clock. */
guint64 ds_algebra_get_work (const DsAlgebra *algebra);

/* Something of the caller's that every expression with a symbol leads to. NULL for the others. */
void ds_algebra_set_data (DsAlgebra *algebra, gpointer data);
gpointer ds_expr_get_data (DsExpr e);

/* Symbols: integers >= 0, numbered from 0 in order of creation.
 *
 * When two are found equal, the one of the later kind is replaced or, within a kind, the newer one. A symbol
 * is never replaced by a formula that holds a later kind than its own. */

typedef enum
{
  DS_SYMBOL_INPUT = 1 << 0,
  DS_SYMBOL_DATA = 1 << 1, /* depends on tensor contents */
  DS_SYMBOL_LOST = 1 << 2, /* stands in for a dim that inference lost */
} DsSymbolKind;

/* `name` is any text, and is copied. */
DsExpr ds_symbol_new (DsAlgebra *algebra, DsSymbolKind kind, const char *name, gpointer origin);

/* Gets the name STEM__N when it is first printed, so that symbols that nobody sees use up no numbers. */
DsExpr ds_symbol_new_unnamed (DsAlgebra *algebra, DsSymbolKind kind, const char *stem, gpointer origin);
void ds_symbol_rename (DsExpr symbol, const char *name);

guint ds_algebra_count_symbols (const DsAlgebra *algebra);
DsExpr ds_algebra_get_symbol (DsAlgebra *algebra, guint number);
gpointer ds_algebra_get_origin (const DsAlgebra *algebra, guint number);

/* The symbol's number, or -1 if `e` is not one bare symbol. */
int ds_as_symbol (DsExpr e);

/* The DsSymbolKind bits of the symbols in `e`, in constant time. */
guint ds_symbol_kinds (DsExpr e);

/* The numbers of the symbols in `e`, ascending. The algebra owns the array. */
const guint *ds_symbols_in (DsExpr e, guint *count);

DsExpr ds_substitute (DsExpr e, DsExpr symbol, DsExpr replacement);

/* Whether `condition` only rules out sizes of 0, or those above `huge`. */
gboolean ds_is_routine (DsExpr condition, gint64 huge);

/* Writes `e` as `part` * `rest`, where `part` is a number above 1 or an atom that is not negative. FALSE if
 * no such factor is common to its terms. */
gboolean ds_split_off_factor (DsExpr e, DsExpr *part, DsExpr *rest);

typedef enum
{
  DS_TOP_OTHER, /* a number, a symbol, or an operation that is not listed here */
  DS_TOP_SUM,
  DS_TOP_PRODUCT,
  DS_TOP_FLOORDIV,
  DS_TOP_MIN,
  DS_TOP_MAX,
} DsTop;

typedef struct
{
  DsTop top;
  DsExpr a, b;
} DsOperands;

/* The outermost operation of `e`. Its operands are not simplified. */
DsOperands ds_take_apart (DsExpr e);

/* Whether `a` <= `b` is proved. The steps go to `work` and not to the algebra's budget, so that a question
 * that is asked in passing changes no later answer. */
gboolean ds_proves_order_aside (DsAlgebra *algebra, DsExpr a, DsExpr b, guint64 *work);

/* Ignores the facts. `values` is indexed by symbol number. FALSE on overflow or division by zero. */
gboolean ds_evaluate (DsExpr e, const gint64 *values, gint64 *result);

/* Facts. */

typedef enum
{
  DS_FACT_REQUIRED, /* a node cannot run otherwise */
  DS_FACT_ASSUMED,  /* taken for granted, and reported */
  DS_FACT_GIVEN,    /* true by construction: a new symbol's bounds, a branch's condition */
} DsFactKind;

typedef struct
{
  DsExpr condition;
  gconstpointer origin;
} DsFact;

/* FALSE, with nothing learned, if `condition` cannot hold. An unknown condition teaches nothing. */
gboolean ds_facts_add (DsAlgebra *algebra, DsExpr condition, DsFactKind kind, gconstpointer origin);

/* Expressions made after a mark stay valid objects after its undo, but hold only where the facts did. */
guint ds_facts_mark (DsAlgebra *algebra);
void ds_facts_undo (DsAlgebra *algebra, guint mark);

/* Undoes the facts since `mark`. Gives what they required of the symbols numbered below `n_symbols`. */
DsExpr ds_facts_take_back (DsAlgebra *algebra, guint mark, guint n_symbols);

/* Undoes the facts since `mark`, but for those required or assumed of the symbols below `n_symbols`. */
void ds_facts_keep_older (DsAlgebra *algebra, guint mark, guint n_symbols);

/* Changes whenever ds_simplify() might give a new answer. */
guint ds_facts_epoch (const DsAlgebra *algebra);

/* The facts of one kind as people should read them: simplified, with none that follows from the others of
 * that kind. Required ones are limited to input symbols. An array of DsFact, in order of learning. */
GArray *ds_facts_summarize (DsAlgebra *algebra, DsFactKind kind);

/* Text, in the grammar of docs/formulas.md. */

/* The algebra owns the text. Printing does not simplify. What is too long to read, and a name that is no
 * identifier inside a formula, gets a short name and a definition. DS_UNKNOWN is "?". */
const char *ds_print (DsAlgebra *algebra, DsExpr e);

/* Like ds_print(), for a factor of a product, and so in brackets unless it is a name or a call. */
const char *ds_print_factor (DsAlgebra *algebra, DsExpr e);

/* Like ds_print(), for a condition that stands alone: "seq <= 512", "height % 8 == 0". */
const char *ds_print_condition (DsAlgebra *algebra, DsExpr condition);

/* Defines `name` as `e`. With `everywhere`, ds_print() gives that name for `e` from now on. */
void ds_algebra_alias (DsAlgebra *algebra, const char *name, DsExpr e, gboolean everywhere);

/* Names and their definitions, in turn. The algebra owns the array. */
const GPtrArray *ds_algebra_get_definitions (const DsAlgebra *algebra);

/* Whether `name` can stand in a formula: an identifier that is no keyword or function. */
gboolean ds_is_identifier (const char *name);

/* Gives the value of a name, or DS_UNKNOWN with `error` set. */
typedef DsExpr (*DsNameLookup) (const char *name, gpointer data, GError **error);

/* DS_UNKNOWN with a DS_ERROR_BAD_EDIT that names the place, if `text` is no formula. */
DsExpr ds_parse (const char *text, DsNameLookup lookup, gpointer data, GError **error);
