/* Whatever the algebra says of a random formula under random facts must hold at every point that fits them.
 * `-m thorough` tries many more seeds. */
#include "formula.h"
#include "test.h"
#include "tree.h"

enum
{
  N_POINTS = 150,
  MAX_FACTS = 4,
  N_FORMULAS = 4,
};

typedef struct
{
  guint32 seed;
  GRand *random;
  DsArena *arena;
  DsAlgebra *algebra;
  gint64 points[N_POINTS][N_VARIABLES];
  gboolean is_defined[N_POINTS]; /* every fact has a value there */
  gboolean fits[N_POINTS];
  GString *facts;
  guint n_compared;
} World;

static const char *const names[N_VARIABLES] = { "x", "y", "z" };

static void
complain (const World *world, const char *what, DsExpr e, const gint64 *point)
{
  g_test_message ("seed %u: %s: %s at x=%d y=%d z=%d, given %s", world->seed, what,
                  ds_print (world->algebra, e), (int) point[0], (int) point[1], (int) point[2],
                  world->facts->str);
  g_test_fail ();
}

/* Half the points lie beside the first, which all the facts hold at, so that many fit them. */
static void
choose_points (World *world)
{
  for (int i = 0; i < N_POINTS; i++)
    {
      for (int k = 0; k < N_VARIABLES; k++)
        world->points[i][k] =
            i > 0 && g_rand_boolean (world->random)
                ? world->points[0][k]
                : g_rand_int_range (world->random, 0, g_rand_boolean (world->random) ? 4 : 40);
      world->fits[i] = world->is_defined[i] = TRUE;
    }
}

static void
add_fact (World *world)
{
  const Tree *tree = random_condition (world->arena, world->random, g_rand_int_range (world->random, 0, 3));
  gint64 truth, value;
  DsExpr condition = tree_build (tree, world->algebra);

  if (!tree_value (tree, world->points[0], &truth) || ds_is_unknown (condition))
    return;
  condition = truth != 0 ? condition : ds_not (condition);
  g_string_append_printf (world->facts, "%s; ", ds_print_condition (world->algebra, condition));
  if (!ds_facts_add (world->algebra, condition, DS_FACT_REQUIRED, NULL))
    complain (world, "a true fact is refused", condition, world->points[0]);
  for (int i = 0; i < N_POINTS; i++)
    {
      world->is_defined[i] = world->is_defined[i] && tree_value (tree, world->points[i], &value);
      world->fits[i] = world->fits[i] && world->is_defined[i] && value == truth;
    }
}

static DsExpr
find_variable (const char *name, gpointer algebra, GError **error G_GNUC_UNUSED)
{
  return name[1] == '\0' ? ds_algebra_get_symbol (algebra, (guint) (name[0] - 'x')) : DS_UNKNOWN;
}

static gboolean
reads_as (const World *world, const char *text, const gint64 *point, gint64 expected)
{
  const GPtrArray *definitions = ds_algebra_get_definitions (world->algebra);
  g_autoptr (Sizes) sizes = sizes_new_defined ((const char *const *) definitions->pdata, definitions->len);

  for (int k = 0; k < N_VARIABLES; k++)
    sizes_set (sizes, names[k], point[k]);
  return sizes_evaluate (sizes, text) == expected;
}

static gboolean
evaluates_to (DsExpr e, const gint64 *point, gint64 expected)
{
  gint64 value;

  return ds_is_unknown (e) || (ds_evaluate (e, point, &value) && value == expected);
}

static void
compare (World *world, const Tree *tree, DsExpr e, gboolean is_condition)
{
  const char *text = is_condition ? ds_print_condition (world->algebra, e) : ds_print (world->algebra, e);
  DsExpr parsed = ds_parse (text, find_variable, world->algebra, NULL);
  gboolean is_true = is_condition && ds_proves (e), is_false = is_condition && ds_proves (ds_not (e));
  gint64 least, most, expected;

  ds_bounds (e, &least, &most);
  for (int i = 0; i < N_POINTS && !ds_is_unknown (e); i++)
    {
      const gint64 *point = world->points[i];
      const char *fault = NULL;

      if (!world->fits[i] || !tree_value (tree, point, &expected))
        continue;
      world->n_compared++;
      if (!evaluates_to (e, point, expected))
        fault = "wrong value";
      else if (expected < least || expected > most)
        fault = "wrong bounds";
      else if (expected == 0 ? is_true : is_false)
        fault = "wrong proof";
      else if (i % 16 == 0 && !reads_as (world, text, point, expected))
        fault = "wrong text";
      else if (!evaluates_to (parsed, point, expected))
        fault = "wrongly parsed";
      if (fault != NULL)
        {
          complain (world, fault, e, point);
          return;
        }
    }
}

static void
compare_summary (World *world)
{
  g_autoptr (GArray) facts = ds_facts_summarize (world->algebra, DS_FACT_REQUIRED);

  for (int i = 0; i < N_POINTS; i++)
    {
      gboolean all_hold = TRUE;

      for (guint k = 0; k < facts->len; k++)
        all_hold = all_hold && evaluates_to (g_array_index (facts, DsFact, k).condition, world->points[i], 1);
      if (world->is_defined[i] && all_hold != world->fits[i])
        {
          complain (world, all_hold ? "the summary allows too much" : "the summary forbids too much",
                    facts->len > 0 ? g_array_index (facts, DsFact, 0).condition : ds_int (1),
                    world->points[i]);
          return;
        }
    }
}

static guint
try_seed (guint32 seed)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  g_autoptr (DsArena) arena = ds_arena_new ();
  g_autoptr (DsAlgebra) algebra = ds_algebra_new ();
  g_autoptr (GString) facts = g_string_new (NULL);
  World world = { seed, random, arena, algebra, .facts = facts };
  const Tree *trees[N_FORMULAS];
  DsExpr early[N_FORMULAS];

  for (int k = 0; k < N_VARIABLES; k++)
    ds_symbol_new (algebra, DS_SYMBOL_INPUT, names[k], NULL);
  choose_points (&world);
  for (int k = 0; k < N_FORMULAS; k++)
    {
      trees[k] = k % 2 == 0 ? random_size (arena, random, 4) : random_condition (arena, random, 3);
      early[k] = tree_build (trees[k], algebra);
    }
  for (guint32 k = 0; k < seed % (MAX_FACTS + 1); k++)
    add_fact (&world);
  compare_summary (&world);
  for (int k = 0; k < N_FORMULAS; k++)
    {
      compare (&world, trees[k], ds_simplify (early[k]), k % 2);
      compare (&world, trees[k], tree_build (trees[k], algebra), k % 2);
    }

  ds_facts_undo (algebra, 0);
  for (int i = 0; i < N_POINTS; i++)
    world.fits[i] = TRUE;
  g_string_assign (facts, "nothing any more");
  compare (&world, trees[0], tree_build (trees[0], algebra), FALSE);
  return world.n_compared;
}

TEST (formulas_keep_their_values)
{
  guint32 n_seeds = g_test_thorough () ? 30000 : 600;
  guint64 n_compared = 0;

  for (guint32 seed = 1; seed <= n_seeds; seed++)
    n_compared += try_seed (seed);
  g_assert_cmpuint (n_compared, >, 100 * (guint64) n_seeds);
}
