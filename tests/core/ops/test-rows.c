/* Every row is complete and agrees with itself, and people are told what it says. check-rows.py compares the
 * rows with the specifications, and the routes with real runs. */
#include "ops/ports.h"
#include "ops/registry.h"
#include "sketch.h"
#include "test.h"

#include <string.h>

static void
check_each_row (const char *(*find_fault) (const DsListing *listing))
{
  for (guint i = 0; i < ds_list_operators ()->len; i++)
    {
      const DsListing *listing = ds_list_operators ()->pdata[i];
      const char *fault = find_fault (listing);

      if (fault)
        {
          g_test_message ("%s::%s %d: %s", listing->domain, listing->row.name, listing->row.since, fault);
          g_test_fail ();
        }
    }
}

static const char *
find_gap (const DsListing *listing)
{
  const DsOperator *row = &listing->row;

  if (!row->route == !row->unrouted)
    return "it needs either a route or, in `unrouted`, the reason why it has none";
  if (!row->summary || !g_str_has_suffix (row->summary, "."))
    return "it needs a sentence as its summary";
  return row->ports && strstr (row->ports, "-> ") ? NULL : "it needs the names of its inputs and outputs";
}

TEST (every_row_has_ports_a_summary_and_a_route_or_says_why_not) { check_each_row (find_gap); }

static const char *
find_broken_reference (const DsListing *listing)
{
  const DsOperator *row = &listing->row;

  if (listing->earlier && g_str_equal (listing->earlier->domain, listing->domain)
      && listing->earlier->row.since >= row->since)
    return "it must follow the rows for earlier opsets";
  if (row->global && !ds_find_operator (&(DsNode){ .domain = listing->domain, .op = row->global }))
    return "its global form has no row";
  if (row->plain && row->plain->twin)
    return "its twin is itself a twin";

  g_auto (GStrv) words = g_strsplit_set (row->twin ? row->twin : "", "( )", -1);

  for (guint i = 1; i + 1 < g_strv_length (words); i++)
    if (ds_ports_find (ds_ports_inputs (row), words[i]) < 0)
      return "an operand of its twin is none of its inputs";
  return NULL;
}

TEST (rows_refer_only_to_what_exists) { check_each_row (find_broken_reference); }

static const DsNode *
last_node (const DsModel *model)
{
  const DsGraph *graph = ds_model_get_graph (model);

  return graph->nodes[graph->n_nodes - 1];
}

static void
check_input_name (const char *text, guint index, const char *expected)
{
  g_autoptr (DsModel) model = sketch_model (text);
  g_autofree char *name = ds_node_format_input_name (last_node (model), index);

  g_assert_cmpstr (name, ==, expected);
}

TEST (inputs_are_named_as_in_the_opset)
{
  check_input_name ("opset 10; y = Resize(float[1,1], {1.0,2.0});", 1, "scales");
  check_input_name ("opset 11; y = Resize(float[1,1], , {1.0,2.0});", 1, "roi");
  check_input_name ("Concat<axis=0>(float[1], float[1], float[1])", 2, "inputs[2]");
  check_input_name ("com.microsoft::QLinearConcat<axis=0>(?, ?, ?, ?, ?, ?, ?, ?)", 6, "scales[1]");
  check_input_name ("com.microsoft::Attention(?, ?)", 1, "weights");
  check_input_name ("function local::F(p, q) { r = Add(p, q); output r; } y = local::F(float[1], float[1]);",
                    1, "q");
  check_input_name ("Relu(float[1], float[1])", 1, NULL);
  check_input_name ("com.acme::Relu(float[1])", 0, NULL);
}

TEST (only_absent_attributes_are_listed_with_their_defaults)
{
  g_autoptr (DsModel) model = sketch_model ("Gemm<transB=1, alpha=2.0>(float[1,1], float[1,1])");
  g_auto (GStrv) defaults = ds_node_list_defaults (last_node (model));

  g_assert_cmpstrv (defaults, ((const char *[]){ "beta", "1", "transA", "0", NULL }));
}

TEST (an_unknown_operator_has_no_description)
{
  g_autoptr (DsModel) model = sketch_model ("com.acme::Conv(float[1])");
  g_auto (GStrv) defaults = ds_node_list_defaults (last_node (model));

  g_assert_null (defaults[0]);
  g_assert_null (ds_node_get_summary (last_node (model)));
  g_assert_null (ds_node_format_specification_uri (last_node (model)));
}

TEST (a_twin_has_the_traits_and_the_operands_of_its_plain_form)
{
  g_autoptr (DsModel) model =
      sketch_model ("com.microsoft::QLinearConv<channels_last=1>(?, ?, ?, ?, ?, ?, ?, ?)");
  const DsNode *node = last_node (model);

  g_assert_true (ds_node_acts_as (node, "Conv"));
  g_assert_true (ds_node_has_trait (node, DS_TRAIT_SLIDES));
  g_assert_true (ds_node_has_trait (node, DS_TRAIT_CHANNELS_LAST));
  g_assert_false (ds_node_has_trait (node, DS_TRAIT_POOLS));
  g_assert_cmpint (ds_node_input_of (node, 1), ==, 3);
  g_assert_cmpint (ds_node_operand_of (node, 8), ==, 2);
  g_assert_cmpint (ds_node_operand_of (node, 1), ==, -1);
}

static const char *
find_missing_cost (const DsListing *listing)
{
  return listing->row.family == DS_FAMILY_LAYER && !listing->row.cost ? "it needs a cost, or ds_cost_none"
                                                                      : NULL;
}

TEST (every_layer_states_its_cost) { check_each_row (find_missing_cost); }
