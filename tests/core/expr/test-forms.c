/* The forms, facts and texts that shape inference leans on. */
#include "expr/algebra.h"
#include "test.h"

#include <dimscope/dimscope.h>

static DsExpr
find_symbol (const char *name, gpointer algebra, GError **error G_GNUC_UNUSED)
{
  for (guint i = 0; i < ds_algebra_count_symbols (algebra); i++)
    if (g_str_equal (name, ds_print (algebra, ds_algebra_get_symbol (algebra, i))))
      return ds_algebra_get_symbol (algebra, i);
  return ds_symbol_new (algebra, g_str_equal (name, "count") ? DS_SYMBOL_DATA : DS_SYMBOL_INPUT, name, NULL);
}

static DsExpr
parse (DsAlgebra *algebra, const char *text)
{
  g_autoptr (GError) error = NULL;
  DsExpr e = ds_parse (text, find_symbol, algebra, &error);

  g_assert_no_error (error);
  return e;
}

/* `facts` are separated by semicolons. */
static DsAlgebra *
given (const char *facts)
{
  DsAlgebra *algebra = ds_algebra_new ();
  g_auto (GStrv) list = g_strsplit (facts, ";", -1);

  for (char **fact = list; *fact != NULL; fact++)
    g_assert_true (ds_facts_add (algebra, parse (algebra, *fact), DS_FACT_REQUIRED, NULL));
  return algebra;
}

static void
prints (const char *facts, const char *formula, const char *expected)
{
  g_autoptr (DsAlgebra) algebra = given (facts);

  g_assert_cmpstr (ds_print (algebra, ds_simplify (parse (algebra, formula))), ==, expected);
}

static gboolean
proves (const char *facts, const char *condition)
{
  g_autoptr (DsAlgebra) algebra = given (facts);

  return ds_proves (parse (algebra, condition));
}

static void
summarizes (const char *facts, const char *expected)
{
  g_autoptr (DsAlgebra) algebra = given (facts);
  g_autoptr (GArray) summary = ds_facts_summarize (algebra, DS_FACT_REQUIRED);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < summary->len; i++)
    g_string_append_printf (text, "%s%s", i > 0 ? "; " : "",
                            ds_print_condition (algebra, g_array_index (summary, DsFact, i).condition));
  g_assert_cmpstr (text->str, ==, expected);
}

TEST (divisions_get_one_form)
{
  prints ("", "((((((x + 1) // 2 + 1) // 2 + 1) // 2 + 1) // 2) + 1) // 2", "(x + 31)//32");
  prints ("", "(x + (7 - x % 7) % 7) // 7", "(x + 6)//7");
  prints ("", "((x - 10) // 5 + 1 - 3) // 2 + 1", "x//10 - 1");
  prints ("", "(b * s * 768) // (b * 64)", "12*s");
  prints ("", "(a * a - b * b) // (a + b)", "a - b");
  prints ("", "x - 8 * (x // 8)", "x % 8");
}

TEST (facts_simplify_formulas)
{
  prints ("x % 8 == 0", "8 * (x // 8)", "x");
  prints ("x % 8 == 0", "x - x // 2", "x//2");
  prints ("a * b % 4 == 0", "4 * (a * b // 4)", "a*b");
  prints ("n % m == 0", "m * (n // m)", "n");
  prints ("x <= 512", "min(x, 512)", "x");
  prints ("a <= b; b <= c", "max(a, c)", "c");
  prints ("past + seq == total", "total", "past + seq");
  prints ("count == x // 2", "count", "x//2");
  prints ("x != 0; x <= 1", "x", "1");
}

TEST (broadcast_is_not_max)
{
  prints ("", "broadcast(a, b)", "broadcast(a, b)");
  prints ("", "broadcast(b, broadcast(a, b))", "broadcast(b, a)");
  prints ("b >= 2", "broadcast(a, b)", "b");
  g_assert_false (proves ("", "broadcast(a, b) >= b"));
}

TEST (rounding_is_kept_where_it_matters)
{
  prints ("", "floor(f32(x * f32(0.7)))", "floor(f32(x*f32(0.7)))");
  prints ("x == 10", "floor(f32(x * f32(0.7)))", "7");
  prints ("x <= 100000", "ceil(f32(x / 3))", "(x + 2)//3");
  prints ("", "ceil(f32(x / 3))", "ceil(f32(x/3))");
}

TEST (cases_prove_what_forms_do_not_show)
{
  g_assert_true (proves ("", "x // 2 + (x + 1) // 2 == x"));
  g_assert_true (proves ("", "min(a, b) + max(a, b) == a + b"));
  g_assert_true (proves ("", "(x // 2) * y + ((x + 1) // 2) * y == x * y"));
  g_assert_true (proves ("b >= 1", "a % b < b"));
  g_assert_false (proves ("", "x // 2 == (x + 1) // 2"));
}

TEST (contradictions_are_refused_and_teach_nothing)
{
  g_autoptr (DsAlgebra) algebra = given ("x % 4 == 0; x >= 5");

  g_assert_false (ds_facts_add (algebra, parse (algebra, "y == 3 and x <= 7"), DS_FACT_REQUIRED, NULL));
  g_assert_false (ds_proves (parse (algebra, "y == 3")));
  ds_facts_undo (algebra, 0);
  g_assert_false (ds_proves (parse (algebra, "x >= 5")));
}

TEST (summaries_are_short)
{
  summarizes ("x >= 10; (x - 10) // 5 >= 3", "x >= 25");
  summarizes ("s == min(s, 512) or s == 1 or min(s, 512) == 1", "s <= 512");
  summarizes ("2 * (h // 8) == h // 4; 2 * (h // 4) == h // 2; 2 * (h // 2) == h", "h % 8 == 0");
  summarizes ("h % 2 == 0; (h // 2) % 2 == 0", "h % 4 == 0");
  summarizes ("h % 2 == 0; h >= 1", "h % 2 == 0; h >= 2");
  summarizes ("(h + 3)//4 == 2*((h + 7)//8); (h + 7)//8 == 2*((h + 15)//16)", "(h + 3) % 16 <= 3");
  summarizes ("h >= 1; w >= 1; 64*((h + 7)//8)*((w + 7)//8) == h*w",
              "h >= 1; w >= 1; h % 8 == 0; w % 8 == 0");
  summarizes ("count <= x", "");
}

TEST (overflow_is_unknown)
{
  g_autoptr (DsAlgebra) algebra = ds_algebra_new ();
  DsExpr huge = parse (algebra, "4611686018427387904 * x");

  g_assert_true (ds_is_unknown (ds_add (huge, huge)));
  g_assert_true (ds_is_unknown (ds_floordiv (ds_int (G_MININT64), ds_int (-1))));
  g_assert_true (ds_is_unknown (ds_mod (huge, ds_int (0))));
}

TEST (odd_names_get_definitions)
{
  g_autoptr (DsAlgebra) algebra = ds_algebra_new ();
  DsExpr batch = ds_symbol_new (algebra, DS_SYMBOL_INPUT, "batch size", NULL);
  const GPtrArray *definitions = ds_algebra_get_definitions (algebra);

  ds_symbol_new (algebra, DS_SYMBOL_INPUT, "dim__0", NULL);
  g_assert_cmpstr (ds_print (algebra, batch), ==, "batch size");
  g_assert_cmpstr (ds_print (algebra, ds_add (batch, batch)), ==, "2*dim__1");
  g_assert_cmpuint (definitions->len, ==, 2);
  g_assert_cmpstr (definitions->pdata[1], ==, "batch size");
}

TEST (bad_formulas_are_refused)
{
  static const char *const texts[] = { "",       "x +",    "(x",
                                       "x y",    "min x",  "x / 2",
                                       "x // 0", "1 if x", "99999999999999999999" };
  g_autoptr (DsAlgebra) algebra = ds_algebra_new ();

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_true (ds_is_unknown (ds_parse (texts[i], find_symbol, algebra, &error)));
      g_assert_error (error, DS_ERROR, DS_ERROR_BAD_EDIT);
    }
}
