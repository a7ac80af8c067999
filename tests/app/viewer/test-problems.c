/* From a problem to its cause and its fix, and the reasons for a shape. */
#include "scenario.h"

TEST (the_tutorial_leads_to_a_model_that_is_wholly_known)
{
  g_autoptr (Scenario) s = open_sketch (NULL);

  click ("Try the Example");
  g_assert_cmpuint (ds_analysis_count (get_analysis (s), DS_STATUS_UNKNOWN), >, 0);
  click_dim (s, "joined", 1);
  press ("Escape");
  expect_shown ("13 is axis 0 of the constant stem.weight*");

  press ("F8");
  expect_selected (s, "/AdaptivePool");
  click ("Declare the Type…");
  enter ("float[batch,16,4,4]");
  expect_shown ("No Problems");
  expect_shape (s, "species", "[batch, 10]");

  click_dim (s, "photo", 2);
  enter ("225");
  g_assert_cmpuint (ds_analysis_count (get_analysis (s), DS_STATUS_CONFLICT), >, 0);
  press ("F8");
  click ("Explanation");
  expect_shown ("*height=224 or height=226*");
  press ("ctrl+z");
  click ("Sizes");
  expect_shown ("height mod 2 = 0");
  click_dim (s, "photo", 2);
  enter ("224");
  expect_shape (s, "features", "[batch, 16, 112, width//2]");

  click_dim (s, "season", 0);
  click ("Make It Dynamic*");
  export_as (s, "leaves.onnx");
  expect_declared (s->shell, "leaves.onnx", "prior", "float[batch,10]");
}

TEST (a_conflict_is_fixed_by_its_button)
{
  g_autoptr (Scenario) s = open_sketch (LIMITED_MODEL);

  click_dim (s, "x", 1);
  enter ("5");
  expect_shown ("1 error, with 1 tensor in conflict");

  click ("Export");
  expect_shown ("The Model Cannot Run");
  expect_shown ("/y cannot run*");
  g_assert_false (gtk_widget_is_sensitive (expect_shown ("Export…")));
  press ("Escape");

  click ("Problems");
  g_assert_null (find_text ("The inputs of this MatMul*"));
  click ("Explanation");
  expect_shown ("The inputs of this MatMul*");
  click ("MatMul cannot run*");
  expect_selected (s, "/y");
  click ("Set K=4");
  expect_shown ("No Problems");
  expect_shape (s, "y", "[N, 2]");
}

TEST (a_decision_is_settled_by_its_buttons)
{
  g_autoptr (Scenario) s = open_sketch ("input x: float[1,2,7]; y = AveragePool<kernel_shape=[7]>(x);");

  click_dim (s, "x", 2);
  enter ("L");
  expect_shown ("Follows for now");
  expect_shape (s, "y", "[1, 2, 1]");
  click ("Keep");
  expect_shown ("No Problems");
  expect_shape (s, "y", "[1, 2, L - 6]");

  click ("Edits");
  expect_shown ("Settled Decisions");
  click ("Follow");
  expect_shown ("Follows");
  expect_shape (s, "y", "[1, 2, 1]");
}

TEST (a_size_that_depends_on_data_is_named_from_its_note)
{
  g_autoptr (Scenario) s = open_sketch ("input x: float[N]; found = NonZero(x); y = Transpose(found);");

  click ("Problems");
  click ("Name the Dim…");
  enter ("count");
  expect_shape (s, "y", "[count, 1]");
}

TEST (many_notes_stay_folded_until_one_is_asked_for)
{
  g_autoptr (Scenario) s = open_sketch (
      "input x: float[N]; y = Concat<axis=1>(NonZero(x), NonZero(Neg(x)), NonZero(Abs(x)), NonZero(Relu(x)));");

  click ("Problems");
  expect_shown ("No Errors or Warnings");
  g_assert_null (find_text ("NonZero gives*"));
  press ("F8");
  expect_shown ("NonZero gives a size that depends on the data.");
}

TEST (f8_goes_round_the_problems)
{
  g_autoptr (Scenario) s = open_sketch (
      "input x: float[N]; a = com.acme::A(x); c = Relu(a); b = com.acme::B(x); output b; output c;");

  press ("F8");
  expect_selected (s, "/a");
  press ("F8");
  expect_selected (s, "/b");
  press ("F8");
  expect_selected (s, "/a");
  press ("shift+F8");
  expect_selected (s, "/b");
}

TEST (a_requirement_leads_to_its_node)
{
  g_autoptr (Scenario) s = open_corpus ("models/bert");

  click ("Sizes");
  click ("seq ≤ 512");
  g_assert_true (is_lit (s, "input_ids"));
  g_assert_false (is_lit (s, "attention_mask"));
  g_assert_nonnull (ds_canvas_get_selected_node (get_canvas (s)));
  g_assert_cmpstr (ds_node_get_op (ds_canvas_get_selected_node (get_canvas (s))), ==, "Expand");
}

TEST (a_requirement_spells_out_its_short_names)
{
  g_autoptr (Scenario) s =
      open_sketch ("input x: float[\"text length\"]; input k: float[8]; both = Concat<axis=0>(x, x);"
                   "y = Add(both, k);");

  click ("Sizes");
  expect_shown ("* = text length");
}

TEST (a_problem_lights_what_it_affects_and_the_inputs_of_its_node)
{
  g_autoptr (Scenario) s = open_sketch ("input x: float[N]; a = Relu(x); b = com.acme::Mine(a); y = Neg(b);");

  press ("F8");
  g_assert_true (is_lit (s, "a") && is_lit (s, "b") && is_lit (s, "y"));
  g_assert_false (is_lit (s, "x"));
}

TEST (a_symbol_lights_the_formulas_that_it_is_part_of)
{
  g_autoptr (Scenario) s = open_sketch ("input x: float[N]; input k: float[M]; y = Concat<axis=0>(x, k);");

  click_dim (s, "x", 0);
  g_assert_true (is_lit (s, "y"));
  g_assert_false (is_lit (s, "k"));
}

TEST (a_dim_that_a_panel_lit_is_put_out_in_the_graph)
{
  g_autoptr (Scenario) s = open_sketch (PLAIN_MODEL);

  click ("Axis 0: N");
  press ("Escape");
  g_assert_true (is_lit (s, "y"));
  click_area (GTK_WIDGET (get_canvas (s)), &(GdkRectangle){ 10, 10, 1, 1 }, GDK_BUTTON_PRIMARY);
  g_assert_false (is_lit (s, "y"));
}

TEST (a_step_of_the_explanation_is_a_link)
{
  g_autoptr (Scenario) s = open_sketch (PLAIN_MODEL);

  click ("y");
  expect_selected (s, "y");
  expect_shown ("Why This Shape");
  click ("*axis 0 of*x*");
  expect_selected (s, "x");
}

TEST (a_reproducer_is_saved_from_the_menu_of_a_node)
{
  g_autoptr (Scenario) s = open_sketch (LIMITED_MODEL);

  click_dim (s, "x", 1);
  enter ("5");
  click_node (s, "/y", GDK_BUTTON_SECONDARY);
  click ("Save Reproducer…");
  choose_file (s->shell->folder, "small.onnx");
  expect_shown ("Saved “small.onnx”");
  expect_shown ("*still holds:*node*");
  run (s->shell, 1, "dimscope-cli infer small.onnx");
}
