/* Random formulas that keep their own meaning, to hold the algebra against plain arithmetic. */
#pragma once

#include "base/arena.h"
#include "expr/algebra.h"

enum
{
  N_VARIABLES = 3,
};

typedef struct Tree Tree;

const Tree *random_size (DsArena *arena, GRand *random, int depth);
const Tree *random_condition (DsArena *arena, GRand *random, int depth);

DsExpr tree_build (const Tree *tree, DsAlgebra *algebra);

/* FALSE where the formula has no value: it divides by zero, or broadcasts sizes that do not fit. */
gboolean tree_value (const Tree *tree, const gint64 *point, gint64 *value);
