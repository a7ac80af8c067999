/* The typed view of edits and of their errors. */
#include "editing.h"

TEST (a_list_has_a_clause_for_each_item)
{
  g_autoptr (DsEdits) edits =
      parse_edits ("--set batch=1,unk=seq --dynamic input:0:-1=W --shape ids:[2,max_len]");
  guint count;
  const DsClause *const *clauses = ds_edits_get_clauses (edits, 0, &count);
  gint64 size;

  g_assert_cmpuint (count, ==, 2);
  g_assert_cmpstr (ds_clause_get_target (clauses[0]), ==, "batch");
  g_assert_cmpint (ds_clause_get_size (clauses[0]), ==, 1);
  g_assert_null (ds_clause_get_name (clauses[0]));
  g_assert_cmpint (ds_clause_get_size (clauses[1]), ==, -1);
  g_assert_cmpstr (ds_clause_get_name (clauses[1]), ==, "seq");
  g_assert_cmpint (ds_clause_get_rank (clauses[1]), ==, -1);

  clauses = ds_edits_get_clauses (edits, 1, &count);
  g_assert_cmpstr (ds_clause_get_target (clauses[0]), ==, "input:0");
  g_assert_cmpint (ds_clause_get_axis (clauses[0]), ==, -1);

  clauses = ds_edits_get_clauses (edits, 2, &count);
  g_assert_cmpint (ds_clause_get_rank (clauses[0]), ==, 2);
  g_assert_null (ds_clause_get_dim (clauses[0], 0, &size));
  g_assert_cmpint (size, ==, 2);
  g_assert_cmpstr (ds_clause_get_dim (clauses[0], 1, NULL), ==, "max_len");
}

TEST (an_edit_goes_with_its_last_clause)
{
  g_autoptr (DsEdits) edits = parse_edits ("--set 'batch=1, \"a,b\"=2, seq=128'");

  ds_edits_remove_clause (edits, 0, 2);
  g_assert_cmpstr (ds_edits_get (edits, 0, NULL), ==, "batch=1,\"a,b\"=2");
  ds_edits_remove_clause (edits, 0, 0);
  ds_edits_remove_clause (edits, 0, 0);
  g_assert_cmpuint (ds_edits_get_count (edits), ==, 0);
}

TEST (an_error_tells_its_edit_apart_from_its_reason)
{
  g_autoptr (DsModel) model = sketch_model ("Relu(float[N])");
  g_autoptr (DsEdits) edits = parse_edits ("--set N=2 --set M=3");
  g_autoptr (GError) error = NULL;
  int edit;

  g_assert_null (ds_analysis_new (model, edits, NULL, &error));
  g_assert_true (g_str_has_prefix (error->message, "--set M=3: "));
  g_assert_cmpstr (ds_error_get_reason (error, &edit), ==, error->message + strlen ("--set M=3: "));
  g_assert_cmpint (edit, ==, 1);
}

TEST (every_kind_has_its_words_and_takes_its_example)
{
  for (DsEditKind kind = 0, found; kind < ds_edit_count_kinds (); kind++)
    {
      const char *example = ds_edit_kind_get_text (kind, DS_EDIT_TEXT_EXAMPLE);
      g_autofree char *flags = g_strjoin (" ", ds_edit_kind_get_flag (kind), example, NULL);
      g_autoptr (DsEdits) edits = parse_edits (flags);

      g_assert_true (ds_edit_kind_from_flag (ds_edit_kind_get_flag (kind), &found, NULL));
      g_assert_cmpint (found, ==, kind);
      g_assert_cmpuint (ds_edits_get_count (edits), ==, 1);
      for (DsEditText text = DS_EDIT_TEXT_SUMMARY; text <= DS_EDIT_TEXT_TITLE; text++)
        g_assert_nonnull (ds_edit_kind_get_text (kind, text));
    }
}
