/* Edits as people type them. */
#include "editing.h"

#define IMAGE "input x: float[N,C,H,W]; y = Relu(x);"
#define TWO "input a: float[N,K]; input b: float[M]; y = Relu(a); z = Relu(b); output y; output z;"

static void
check_malformed (DsEditKind kind, const char *text, const char *fragment)
{
  g_autoptr (DsEdits) edits = ds_edits_new ();
  g_autoptr (GError) error = NULL;

  g_assert_false (ds_edits_add (edits, kind, text, &error));
  expect_error (&error, DS_ERROR_BAD_EDIT, fragment);
  g_assert_cmpuint (ds_edits_get_count (edits), ==, 0);
}

TEST (forms_of_a_shape_mean_the_same)
{
  static const char *const forms[] = {
    "x:1x3x8x9",     "x:1,3,8,9",      "'x:[1, 3, 8, 9]'", "'x: (1, 3, 8, 9,)'",
    "1x3x8x9",       "'[1, 3, 8, 9]'", "1,3,8,9",          "' x : 1 x 3 x 8 x 9'",
    "x:１x３x８x９", "x:1×3×8×9",      "x:1X3X8X9",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (forms); i++)
    {
      g_autofree char *edit = g_strconcat ("--shape ", forms[i], NULL);

      check_edited (IMAGE, edit, "float[1,3,8,9]");
    }
}

TEST (commas_part_inputs_and_dims)
{
  check_edited (TWO, "--shape a:2x3,b:4", "float[2,3]; float[4]");
  check_edited (TWO, "--shape a:2,3,b:4", "float[2,3]; float[4]");
  check_edited (TWO, "--shape 'a:[2,max_len], b:[4]'", "float[2,max_len]; float[4]");
  check_edited (TWO, "--set 'N=2, K=3,M=count'", "float[2,3]; float[count]");
}

TEST (names_may_hold_separators)
{
  const char *model = "input \"in put/a:0\": float[1,K]; y = Relu(\"in put/a:0\");";

  check_edited (model, "--shape 'in put/a:0:1x5'", "float[1,5]");
  check_edited (model, "--shape \"'in put/a:0':1x5\"", "float[1,5]");
  check_edited (model, "--dynamic 'in put/a:0:0=batch' --set batch=4", "float[4,K]");
  check_edited ("input x: float[\"batch size\",2]; y = Relu(x);", "--set 'batch size=3'", "float[3,2]");
}

TEST (sizes_that_make_no_sense_are_named)
{
  check_malformed (DS_EDIT_SET, "seq=-1", "cannot be negative");
  check_malformed (DS_EDIT_SET, "seq=1.5", "whole number");
  check_malformed (DS_EDIT_SET, "seq=99999999999999999999", "too large");
  check_malformed (DS_EDIT_SET, "seq=12abc", "neither a number nor a name");
  check_malformed (DS_EDIT_SHAPE, "x:1x3x", "A dim is missing");
  check_malformed (DS_EDIT_SHAPE, "x:[1,3", "is not a shape");
}

TEST (a_malformed_edit_is_shown_the_right_form)
{
  check_malformed (DS_EDIT_SET, "seq", "seq=128");
  check_malformed (DS_EDIT_DYNAMIC, "image=batch", "image:0=batch");
  check_malformed (DS_EDIT_DYNAMIC, "image:0=4", "needs a name");
  check_malformed (DS_EDIT_DECLARE, "y=flaot[2]", "Did you mean “float”?");
  check_malformed (DS_EDIT_VALUE, "v=[[1,2],[3]]", "is not a value");
  check_malformed (DS_EDIT_ASSUME, "seq + 1", "comparison");
  check_malformed (DS_EDIT_FREEZE_DEFAULTS, "x", "no argument");
  check_malformed (DS_EDIT_SET, "a=1\nb=2", "one line");
  check_malformed (DS_EDIT_SET, "\xff=1", "UTF-8");
}

TEST (a_misspelt_name_gets_the_nearest)
{
  const char *model = "input image: float[batch,3]; hidden = Relu(image); y = Relu(hidden);";

  check_bad_edit (model, "--set bacth=1", "“batch”");
  check_bad_edit (model, "--shape imag:1x3", "“image”");
  check_bad_edit (model, "--dynamic imag:0=n", "“image”");
  check_bad_edit (model, "--name hiden:0=n", "hidden");
  check_bad_edit (model, "--assume 'bacth > 1'", "“batch”");
}

TEST (the_command_line_form_reads_back)
{
  g_autoptr (DsEdits) edits = parse_edits ("--set seq=4 --freeze-defaults --name \"it's \\$HOME;:0=n\"");
  g_autofree char *arguments = ds_edits_to_arguments (edits);
  g_autoptr (DsEdits) again = parse_edits (arguments);

  g_assert_cmpstr (arguments, ==, "--set seq=4 --freeze-defaults --name 'it'\\''s $HOME;:0=n'");
  g_assert_cmpstr (ds_edits_get (again, 2, NULL), ==, "it's $HOME;:0=n");
}
