/* The inside of expressions. Only core/expr includes this. */
#pragma once

#include "base/arena.h"
#include "expr/algebra.h"

enum
{
  DS_MAX_TERMS = 256,
  DS_MAX_FACTORS = 64,
  DS_MAX_DEPTH = 160,
  DS_MAX_PERIOD = 2048,
  DS_MAX_RELATIONS = 64, /* the newest, which reasoning looks at */
  DS_MAX_DETOURS = 4,    /* those of them that bring further symbols into a question */
  DS_MAX_REASONED_SIZE = 200,
  DS_MAX_WORK = 10000000,
  DS_MAX_WHEN_SPENT = 12, /* terms, and depth */
  DS_MEMO_SIZE = 2048,
};

typedef enum
{
  DS_ATOM_SYMBOL,
  DS_ATOM_QUOTIENT, /* symbol, m, r: stands for symbol // m while symbol % m == r is a fact */
  DS_ATOM_PRODUCT,  /* of other atoms, by age */
  DS_ATOM_FLOORDIV,
  DS_ATOM_MOD, /* made for printing only */
  DS_ATOM_MIN,
  DS_ATOM_MAX,
  DS_ATOM_SELECT,
  DS_ATOM_BROADCAST,

  /* The opposite of a condition c is 1 - c. */
  DS_ATOM_NONNEGATIVE,
  DS_ATOM_ZERO,
  DS_ATOM_AND,

  DS_ATOM_FLOOR,
  DS_ATOM_CEIL,
  DS_ATOM_TRUNC,
  DS_ATOM_ROUND,

  /* Exact operations. A real expression is a number or one bare atom. */
  DS_ATOM_REAL_ADD,
  DS_ATOM_REAL_MUL,
  DS_ATOM_REAL_DIV,
  DS_ATOM_NARROW,
} DsAtomKind;

typedef struct DsAtom DsAtom;
typedef struct DsFactLink DsFactLink;

typedef struct
{
  gint64 least, most;
} DsRange;

#define DS_ANY_RANGE ((DsRange){ G_MININT64, G_MAXINT64 })

/* Something that facts change, and that the trail restores. */
typedef union
{
  DsExpr expr;
  DsRange range;
  gboolean flag;
  const DsFactLink *list;
} DsCell;

/* A form under the facts of one epoch. Suppositions have a slot of their own, and so spoil no other. */
typedef struct
{
  guint epoch;
  DsExpr form;
} DsSimple;

/* What is known of a form without walking it. */
typedef struct
{
  guint64 symbols; /* bit (number % 64) of each */
  guint64 echoes;  /* bit (number % 61) of each, which tells apart those that share the first */
  guint kinds;
  guint depth;
  guint size; /* of the tree, saturating */
  gboolean is_real;

  /* If not 0, adding this to `variable` always changes the form by the same amount. */
  guint period;
  DsAtom *variable;
} DsTraits;

/* The symbols of a question, as both fields of DsTraits have them. */
typedef struct
{
  guint64 symbols, echoes;
} DsFocus;

static inline DsFocus
ds_focus_add (DsFocus focus, const DsTraits *traits)
{
  return (DsFocus){ focus.symbols | traits->symbols, focus.echoes | traits->echoes };
}

static inline gboolean
ds_focus_covers (DsFocus focus, const DsTraits *traits)
{
  return (traits->symbols & ~focus.symbols) == 0 && (traits->echoes & ~focus.echoes) == 0;
}

struct DsAtom
{
  DsAtomKind kind;
  guint hash;
  guint age;
  guint number; /* of a symbol */
  DsTraits traits;
  DsTerms *alone;

  DsCell replacement; /* DS_UNKNOWN for none */
  DsCell is_exact;    /* a division that leaves nothing, or a quotient whose congruence holds */

  DsSimple simple[2];
  gboolean is_being_simplified;
  guint range_epoch;
  DsRange range;

  /* For one walk at a time. */
  guint64 visit;
  union
  {
    gint64 whole;
    double real;
  } visited;

  guint n_args;
  DsExpr *args;
};

typedef struct
{
  gint64 coefficient;
  DsAtom *atom;
} DsTerm;

struct DsTerms
{
  DsAlgebra *algebra;
  guint hash;
  guint age;
  DsTraits traits;

  /* These terms are content * primitive, whose coefficients are coprime and begin with a positive one. */
  gint64 content;
  DsTerms *primitive;
  DsCell known; /* the range that facts give a primitive */

  DsSimple simple[2];
  guint range_epoch;
  DsRange range;

  guint n_symbols;
  const guint *symbols;

  guint count;
  DsTerm *items; /* by the age of their atoms */
};

/* Marks a number that is not whole; its bits are the constant. */
extern const DsTerms ds_terms_real;

typedef struct
{
  DsAtom *atom;
  const char *name;
  const char *stem;
  const char *short_name;
  gpointer origin;
} DsSymbolEntry;

struct DsFactLink
{
  const DsFactLink *previous;
  DsFact fact;
  DsFactKind kind;
  guint position; /* on the trail */
};

typedef struct
{
  DsCell *cell;
  DsCell saved;
  guint epoch;
} DsTrailEntry;

typedef enum
{
  DS_MEMO_AND = 1,
  DS_MEMO_BROADCAST,
  DS_MEMO_DIVIDE,
  DS_MEMO_NONNEGATIVE,
  DS_MEMO_PROOF,
  DS_MEMO_SIGN,
  DS_MEMO_ZERO,
} DsMemoKind;

typedef struct
{
  DsMemoKind kind;
  guint epoch;
  DsExpr a, b, result;
} DsMemo;

struct DsAlgebra
{
  DsArena *arena;
  gpointer data;
  GHashTable *atoms, *terms;
  GArray *symbols; /* DsSymbolEntry */
  guint64 visit;
  DsMemo *memo;

  GArray *trail;
  guint epoch, last_epoch;
  DsCell stated;    /* the facts as callers gave them, newest first */
  DsCell relations; /* those that are not used up by a symbol's range or replacement */
  guint suppositions;
  DsFocus focus;      /* of what is being supposed or proved; otherwise empty */
  guint rebuilds;     /* of atoms whose arguments have not changed */
  guint64 work;       /* counts the forms looked up and evaluated, so that limits do not depend on a clock */
  guint64 proof_work; /* the part of it that went into proofs by cases */
  guint nesting;      /* of operations that call each other */

  GHashTable *texts;
  GHashTable *names;
  GHashTable *stem_counts;
  GPtrArray *definitions;
};

/* terms.c: interning. */

GHashTable *ds_atom_table_new (void);
GHashTable *ds_terms_table_new (void);
DsAtom *ds_atom_new (DsAlgebra *algebra, DsAtomKind kind, DsTraits traits);
DsExpr ds_make (DsAtomKind kind, const DsExpr *args, guint n_args); /* as it is, unsimplified */
DsExpr ds_make_sum (DsAlgebra *algebra, const DsTerm *items, guint count, gint64 constant);
gboolean ds_contains (DsExpr e, const DsAtom *atom);
gboolean ds_precedes (DsExpr a, DsExpr b); /* an order that does not depend on addresses */

typedef DsExpr (*DsOperation) (DsExpr a, DsExpr b);

/* Calls `operation` unless its result under the present facts is remembered. */
DsExpr ds_remember (DsMemoKind kind, DsOperation operation, DsExpr a, DsExpr b);

static inline gboolean
ds_is_symbolic (DsExpr e)
{
  return e.terms != NULL && e.terms->algebra != NULL;
}

static inline DsAlgebra *
ds_algebra_of (DsExpr a, DsExpr b)
{
  return ds_is_symbolic (a) ? a.terms->algebra : ds_is_symbolic (b) ? b.terms->algebra : NULL;
}

/* Past its budget an algebra still computes, and no longer searches for simpler forms or for proofs. */
static inline gboolean
ds_is_spent (const DsAlgebra *algebra)
{
  return algebra->work > DS_MAX_WORK;
}

/* Whether an operation may try what follows from a condition on `a` and `b`, of which one is symbolic. */
static inline gboolean
ds_may_suppose (DsExpr a, DsExpr b)
{
  const DsAlgebra *algebra = ds_algebra_of (a, b);

  return algebra->suppositions == 0 && algebra->rebuilds == 0 && !ds_is_spent (algebra)
         && (a.terms == NULL ? 0 : a.terms->traits.size) + (b.terms == NULL ? 0 : b.terms->traits.size)
                <= DS_MAX_REASONED_SIZE;
}

static inline DsExpr
ds_of_atom (const DsAtom *atom)
{
  return (DsExpr){ 0, atom->alone };
}

static inline guint
ds_count_terms (DsExpr e)
{
  return e.terms == NULL ? 0 : e.terms->count;
}

/* NULL unless `e` is one bare atom. */
static inline DsAtom *
ds_as_atom (DsExpr e)
{
  return ds_count_terms (e) == 1 && e.constant == 0 && e.terms->content == 1 ? e.terms->items[0].atom : NULL;
}

static inline gboolean
ds_atom_is_variable (const DsAtom *atom)
{
  return atom->kind == DS_ATOM_SYMBOL || atom->kind == DS_ATOM_QUOTIENT;
}

static inline gboolean
ds_atom_is_condition (const DsAtom *atom)
{
  return atom->kind >= DS_ATOM_NONNEGATIVE && atom->kind <= DS_ATOM_AND;
}

static inline guint
ds_count_factors (const DsAtom *atom)
{
  return atom->kind == DS_ATOM_PRODUCT ? atom->n_args : 1;
}

static inline DsAtom *
ds_get_factor (DsAtom *atom, guint index)
{
  return atom->kind == DS_ATOM_PRODUCT ? atom->args[index].terms->items[0].atom : atom;
}

static inline DsExpr
ds_make1 (DsAtomKind kind, DsExpr a)
{
  return ds_make (kind, &a, 1);
}

static inline DsExpr
ds_make2 (DsAtomKind kind, DsExpr a, DsExpr b)
{
  return ds_make (kind, (DsExpr[]){ a, b }, 2);
}

/* polynomial.c */

gint64 ds_gcd (gint64 a, gint64 b);
gint64 ds_floor_quotient (gint64 a, gint64 b); /* b is not 0, and the result fits */
gint64 ds_floor_remainder (gint64 a, gint64 b);
DsExpr ds_add_scaled (DsExpr a, gint64 scale, DsExpr b); /* a + scale * b */
DsExpr ds_scale (DsExpr e, gint64 scale);

/* Writes `e` as factor * cofactor + rest. */
void ds_split (DsExpr e, const DsAtom *factor, DsExpr *cofactor, DsExpr *rest);

/* DS_UNKNOWN unless the polynomial `b` divides the polynomial `a`. */
DsExpr ds_divide_exactly (DsExpr a, DsExpr b);

/* divide.c */

/* Joins the terms of each variable into one division where they equal one: x - x // 2 is (x + 1) // 2. */
DsExpr ds_join_divisions (DsExpr e);

/* conditions.c */

DsExpr ds_nonnegative (DsExpr e);
DsExpr ds_zero (DsExpr e);
DsExpr ds_truth (DsExpr e); /* e != 0, as a number, a condition atom or its opposite */

/* The atom of a condition that ds_truth() gave, and whether the condition says that it holds. */
static inline DsAtom *
ds_condition_atom (DsExpr condition, gboolean *holds)
{
  *holds = condition.constant == 0;
  return condition.terms->items[0].atom;
}

/* factors.c */

DsExpr ds_equate_factors (DsExpr e); /* e == 0, or DS_UNKNOWN */

/* reals.c */

DsExpr ds_real_operate (DsAtomKind kind, DsExpr a, DsExpr b); /* exactly */
DsExpr ds_real_to_whole (DsAtomKind kind, DsExpr a);
double ds_real_apply (DsAtomKind kind, double a, double b);

/* range.c and sign.c: what can be seen without trying cases. */

DsRange ds_range (DsExpr e);
gboolean ds_is_nonnegative (DsExpr e);
gboolean ds_is_positive (DsExpr e);

/* evaluate.c */

/* The value of a periodic form where its variable is `value`. */
gboolean ds_evaluate_periodic (DsExpr e, gint64 value, gint64 *result);

typedef struct
{
  guint count;    /* within one period */
  gint64 first;   /* residue */
  gint64 modulus; /* that all of them share */
} DsZeros;

/* FALSE unless `e` repeats its values with its period. */
gboolean ds_find_zeros (DsExpr e, DsZeros *zeros);

/* Whether `e` is below `least` at one of a few sizes that fit the facts, so that no proof need be tried. */
gboolean ds_falls_below (DsExpr e, gint64 least);

/* simplify.c */

DsExpr ds_rebuild (const DsAtom *atom, const DsExpr *args);

/* facts.c and learn.c */

void ds_cell_set (DsAlgebra *algebra, DsCell *cell, DsCell value);
void ds_cell_push (DsAlgebra *algebra, DsCell *list, DsFact fact, DsFactKind kind);

/* Goes through the relations that speak of some symbols, newest first. */
typedef struct
{
  const DsFactLink *link;
  guint64 symbols;
  DsFocus focus; /* a relation with a symbol outside it is a detour */
  guint n_seen, detours_left;
} DsRelations;

/* `question` is the form that they are to shed light on, or NULL. */
DsRelations ds_relations_about (const DsAlgebra *algebra, guint64 symbols, const DsTerms *question);

/* NULL after the last. */
const DsFact *ds_relations_next (DsRelations *relations);

/* FALSE on a contradiction, after which the caller must undo. */
gboolean ds_learn (DsAlgebra *algebra, DsExpr condition);
gboolean ds_learn_residue (DsAlgebra *algebra, DsAtom *variable, gint64 modulus, gint64 residue);

/* `e` simplified where `condition` holds; DS_UNKNOWN if it never does. */
DsExpr ds_simplify_given (DsExpr e, DsExpr condition);

/* readable.c */

/* An equal form for printing, with remainders restored and quotients written by their symbols. */
DsExpr ds_readable (DsExpr e);

/* algebra.c */

const char *ds_algebra_name_symbol (DsAlgebra *algebra, guint number);
const char *ds_algebra_invent_name (DsAlgebra *algebra, const char *stem);

/* Keeps invented names away from `name`, and returns a copy that the algebra owns. */
const char *ds_algebra_reserve_name (DsAlgebra *algebra, const char *name);
