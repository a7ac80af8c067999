/* Cutting, renaming and bypassing by clicks. */
#include "scenario.h"

#define CHAIN "input x: float[N,3]; a = Relu(x); b = Sigmoid(a); c = Tanh(b); y = Transpose(c);"

static void
choose (Scenario *s, const char *node, const char *item)
{
  click_node (s, node, 3);
  click (item);
}

TEST (a_cut_is_shown_first_and_undone_at_once)
{
  g_autoptr (Scenario) s = open_sketch (CHAIN);

  choose (s, "/c", "End the Model Here…");
  expect_shown ("The cut removes 1 node");
  choose (s, "/b", "Start the Model Here…");
  expect_shown ("The cut removes 2 nodes");
  expect_edits (s, "");
  click ("Cut");
  expect_edits (s, "--from a --to c");
  press ("ctrl+z");
  expect_edits (s, "");
}

TEST (a_second_end_replaces_the_first)
{
  g_autoptr (Scenario) s = open_sketch (CHAIN);

  choose (s, "/c", "End the Model Here…");
  click ("Cut");
  expect_edits (s, "--to c");
  choose (s, "/a", "End the Model Here…");
  click ("Cut");
  expect_edits (s, "--to a");
}

TEST (a_node_is_bypassed_or_gives_an_output)
{
  g_autoptr (Scenario) s = open_sketch (CHAIN);

  choose (s, "/b", "Bypass the Node");
  expect_edits (s, "--bypass /b");
  choose (s, "/a", "Add as an Output");
  expect_edits (s, "--bypass /b --add-output a");
}
