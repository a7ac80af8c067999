/* Formulas as people write them. */
#include "check.h"

static void
expect_typeset (const char *formula, const char *expected)
{
  g_autofree char *text = ds_formula_typeset (formula);

  g_assert_cmpstr (text, ==, expected);
}

TEST (divisions_show_their_rounding)
{
  expect_typeset ("((height + 31)//32)*((width + 31)//32)", "⌈height/32⌉·⌈width/32⌉");
  expect_typeset ("(height + 28)//32", "⌊(height + 28)/32⌋");
  expect_typeset ("(a - 1)//2", "⌊(a − 1)/2⌋");
  expect_typeset ("(a + 2*b + 3)//4", "⌈(a + 2·b)/4⌉");
  expect_typeset ("a*b//(2*c)", "⌊a·b/(2·c)⌋");
  expect_typeset ("2*(a//2) - ceil(a*0.75)", "2·⌊a/2⌋ − ⌈a·0.75⌉");
}

TEST (brackets_stay_where_they_matter)
{
  expect_typeset ("a - (b - c)", "a − (b − c)");
  expect_typeset ("-(a + b)*c", "−(a + b)·c");
  expect_typeset ("2*(a % 7)", "2·(a mod 7)");
  expect_typeset ("a % 7*2", "(a mod 7)·2");
  expect_typeset ("a/(b*c)", "a/(b·c)");
  expect_typeset ("(a if b >= 1 else 1e-05) + 1", "(a if b ≥ 1 else 1e-05) + 1");
  expect_typeset ("order % 8 == 0 and (a != 1 or not (b <= 2))",
                  "order mod 8 = 0 and (a ≠ 1 or not (b ≤ 2))");
}

TEST (made_up_names_get_an_index) { expect_typeset ("min(count__10, 5) + unk__", "min(count₁₀, 5) + unk__"); }

TEST (other_text_is_left_alone)
{
  g_autofree char *deep = g_strnfill (1500, '(');

  expect_typeset ("batch size", "batch size");
  expect_typeset ("y.shape[0] == 2*n", "y.shape[0] == 2*n");
  expect_typeset ("a if", "a if");
  expect_typeset ("", "");
  expect_typeset (deep, deep);
}

TEST (names_are_listed)
{
  g_auto (GStrv) names = ds_formula_list_names ("min(b, 1e5*a) if b > 2 else dim__0");

  g_assert_cmpstrv (names, ((const char *[]){ "b", "a", "dim__0", NULL }));
}
