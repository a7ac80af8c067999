/* The checks must be able to fail, and the evaluator must give what Python gives. */
#include "check.h"
#include "formula.h"

#include <math.h>

TEST (evaluates_as_python_does)
{
  static const struct
  {
    const char *formula;
    gint64 value;
  } cases[] = {
    { "-n//2", -4 },
    { "-n % 3", 2 },
    { "2 + n*3 - 1", 22 },
    { "floor(n/3*3)", 7 },
    { "trunc(-n/2)", -3 },
    { "round(n/2) + round(2.5)", 6 },
    { "floor(10*f32(0.7))", 6 },
    { "floor(f32(10*f32(0.7)))", 7 },
    { "broadcast(1, n) + broadcast(0, 1) + min(n, 9, 2)", 9 },
    { "1//0 if n < 3 else 5", 5 },
    { "1 < n <= 7 and not n == 6", 1 },
    { "batch size", 3 },
  };
  g_autoptr (DsAnalysis) analysis = analyze ("Relu(float[1])", NULL);
  g_autoptr (Sizes) sizes = sizes_new (analysis);

  sizes_set (sizes, "n", 7);
  sizes_set (sizes, "batch size", 3);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_assert_cmpfloat (sizes_evaluate (sizes, cases[i].formula), ==, cases[i].value);
  g_assert_true (isnan (sizes_evaluate (sizes, "n + m")));
}

TEST (equal_formulas_pass)
{
  check ("Flatten(float[N,3,H])", "float[N, H + 2*H]");
  check ("Shape(float[N,3])", "int64[2] = [N, 3]");
  check ("NonZero(float[N])", "int64[1, ?] = ?");
}

static void
test_false_expectation (gconstpointer expected)
{
  if (g_test_subprocess ())
    {
      check ("input x: float[N]; output Shape(x), NonZero(x);", expected);
      return;
    }
  g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_DEFAULT);
  g_test_trap_assert_failed ();
  g_test_trap_assert_stderr ("FAILED*");
}

int
main (int argc, char **argv)
{
  static const char *const false_expectations[] = {
    "int64[1]",
    "int32[1]; int64[1,?]",
    "int64; int64[1,?]",
    "int64[1,1]; int64[1,?]",
    "int64[?]; int64[1,?]",
    "int64[1]; int64[1,N]",
    "int64[1] = ?; int64[1,?]",
    "int64[1] = [max(N, 1)]; int64[1,?]",
    "int64[1] = [min(N, 1000)]; int64[1,?]",
  };

  g_test_init (&argc, &argv, NULL);
  add_registered_tests ();
  for (guint i = 0; i < G_N_ELEMENTS (false_expectations); i++)
    {
      g_autofree char *path = g_strdup_printf ("/support/false-expectation-fails/%u", i);

      g_test_add_data_func (path, false_expectations[i], test_false_expectation);
    }
  return g_test_run ();
}
