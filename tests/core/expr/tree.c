#include "tree.h"

#include <math.h>

typedef enum
{
  NUMBER,
  VARIABLE,
  ADD,
  SUB,
  MUL,
  FLOORDIV,
  CEILDIV,
  TRUNCDIV,
  MOD,
  MINIMUM,
  MAXIMUM,
  BROADCAST,
  SELECT,
  SCALE_DOWN, /* floor (a * scale), in float32 */
  RATIO_UP,   /* ceil (a / b), in float32 */
  EQUAL,
  UNEQUAL,
  AT_MOST,
  LESS,
  BOTH,
  EITHER,
} Operation;

struct Tree
{
  Operation operation;
  int number;
  const Tree *a, *b, *condition;
};

static const float scales[] = { 0.5F, 0.7F, 1.5F, 2.0F, 0.1F, -0.3F };

static const Tree *
keep (DsArena *arena, Tree tree)
{
  return ds_arena_copy (arena, &tree, sizeof tree);
}

static const Tree *
random_number (DsArena *arena, GRand *random)
{
  static const int numbers[] = { 0, 1, 1, 2, 2, 2, 3, 4, 4, 5, 7, 8, 12, -1, -2, -3 };

  return keep (arena, (Tree){ NUMBER, numbers[g_rand_int_range (random, 0, G_N_ELEMENTS (numbers))] });
}

const Tree *
random_size (DsArena *arena, GRand *random, int depth)
{
  Tree tree = { (Operation) g_rand_int_range (random, ADD, EQUAL) };

  if (depth == 0 || g_rand_int_range (random, 0, 6) == 0)
    {
      int variable = g_rand_int_range (random, -2, N_VARIABLES);

      return keep (arena, (Tree){ VARIABLE, MAX (variable, 0) });
    }
  if (tree.operation == BROADCAST && g_rand_boolean (random))
    tree.operation = FLOORDIV;
  tree.number = g_rand_int_range (random, 0, G_N_ELEMENTS (scales));
  tree.a = random_size (arena, random, depth - 1);
  tree.b = g_rand_int_range (random, 0, 5) < 3 ? random_number (arena, random)
                                               : random_size (arena, random, depth - 1);
  if (tree.operation == SELECT)
    tree.condition = random_condition (arena, random, depth - 1);
  return keep (arena, tree);
}

const Tree *
random_condition (DsArena *arena, GRand *random, int depth)
{
  Tree tree = { (Operation) g_rand_int_range (random, EQUAL, depth > 0 ? EITHER + 1 : BOTH) };

  if (tree.operation >= BOTH)
    {
      tree.a = random_condition (arena, random, depth - 1);
      tree.b = random_condition (arena, random, depth - 1);
      return keep (arena, tree);
    }
  tree.a = random_size (arena, random, depth);
  tree.b = g_rand_boolean (random) ? random_number (arena, random) : random_size (arena, random, depth);
  return keep (arena, tree);
}

DsExpr
tree_build (const Tree *tree, DsAlgebra *algebra)
{
  static DsExpr (*const operations[]) (DsExpr, DsExpr) = {
    [ADD] = ds_add,         [SUB] = ds_sub,
    [MUL] = ds_mul,         [FLOORDIV] = ds_floordiv,
    [CEILDIV] = ds_ceildiv, [TRUNCDIV] = ds_truncdiv,
    [MOD] = ds_mod,         [MINIMUM] = ds_min,
    [MAXIMUM] = ds_max,     [BROADCAST] = ds_broadcast,
    [EQUAL] = ds_eq,        [UNEQUAL] = ds_ne,
    [AT_MOST] = ds_le,      [LESS] = ds_lt,
    [BOTH] = ds_and,        [EITHER] = ds_or,
  };
  DsExpr a, b;

  if (tree->operation == NUMBER)
    return ds_int (tree->number);
  if (tree->operation == VARIABLE)
    return ds_algebra_get_symbol (algebra, (guint) tree->number);
  a = tree_build (tree->a, algebra);
  b = tree_build (tree->b, algebra);
  if (tree->operation == SELECT)
    return ds_select (tree_build (tree->condition, algebra), a, b);
  if (tree->operation == SCALE_DOWN)
    return ds_floor (ds_real_mul (a, ds_real (scales[tree->number]), DS_FLOAT32));
  if (tree->operation == RATIO_UP)
    return ds_ceil (ds_real_div (a, b, DS_FLOAT32));
  return operations[tree->operation](a, b);
}

static double
apply (const Tree *tree, double a, double b)
{
  switch (tree->operation)
    {
    case ADD:
      return a + b;
    case SUB:
      return a - b;
    case MUL:
      return a * b;
    case FLOORDIV:
      return floor (a / b);
    case CEILDIV:
      return ceil (a / b);
    case TRUNCDIV:
      return trunc (a / b);
    case MOD:
      return a - b * floor (a / b);
    case MINIMUM:
      return fmin (a, b);
    case MAXIMUM:
      return fmax (a, b);
    case BROADCAST:
      return a < 0 || b < 0 ? NAN : a == 1 ? b : b == 1 || a == b ? a : NAN;
    case SCALE_DOWN:
      return floorf ((float) a * scales[tree->number]);
    case RATIO_UP:
      return ceilf ((float) a / (float) b);
    case EQUAL:
      return a == b;
    case UNEQUAL:
      return a != b;
    case AT_MOST:
      return a <= b;
    case LESS:
      return a < b;
    case BOTH:
      return a != 0 && b != 0;
    default:
      return a != 0 || b != 0;
    }
}

gboolean
tree_value (const Tree *tree, const gint64 *point, gint64 *value)
{
  gint64 a, b, condition;
  double result;

  if (tree->operation <= VARIABLE)
    {
      *value = tree->operation == NUMBER ? tree->number : point[tree->number];
      return TRUE;
    }
  if (!tree_value (tree->a, point, &a) || !tree_value (tree->b, point, &b))
    return FALSE;
  if (tree->operation == SELECT)
    {
      if (!tree_value (tree->condition, point, &condition))
        return FALSE;
      *value = condition != 0 ? a : b;
      return TRUE;
    }
  result = apply (tree, (double) a, (double) b);
  if (!(fabs (result) < 1e6))
    return FALSE;
  *value = (gint64) result;
  return TRUE;
}
