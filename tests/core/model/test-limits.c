/* Each limit of docs/limits.md: below it all works, and past it comes a refusal, within 2 GB and a minute. */
#include "base/limits.h"
#include "base/sanitizer.h"
#include "check.h"
#include "expect.h"
#include "folder.h"
#include "model/wire.h"
#include "onnx-fields.h"

#include <sys/resource.h>

/* Runs the test again in a process with those bounds, and is TRUE only there. */
static gboolean
is_confined (void)
{
  if (!g_test_subprocess ())
    {
      g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
      g_test_trap_assert_passed ();
      return FALSE;
    }

  /* AddressSanitizer reserves terabytes. */
  if (!DS_IS_SANITIZED)
    {
      g_assert_no_errno (setrlimit (RLIMIT_AS, &(struct rlimit){ 2000000000, 2000000000 }));
      g_assert_no_errno (setrlimit (RLIMIT_CPU, &(struct rlimit){ 60, 60 }));
    }
  return TRUE;
}

#define CONFINED_TEST(name)                                                                                  \
  static void confined_##name (void);                                                                        \
  TEST (name)                                                                                                \
  {                                                                                                          \
    if (is_confined ())                                                                                      \
      confined_##name ();                                                                                    \
  }                                                                                                          \
  static void confined_##name (void)

static void
refuse (GBytes *taken, const char *fragment)
{
  g_autoptr (GBytes) bytes = taken;
  GError *error = NULL;

  g_assert_null (ds_model_new_from_bytes (bytes, &error));
  expect_error (&error, DS_ERROR_LIMIT, fragment);
}

static void
refuse_sketch (char *taken, const char *fragment)
{
  g_autofree char *sketch = taken;

  refuse (sketch_bytes (sketch), fragment);
}

/* Infers and exports. */
static void
accept_sketch (char *taken, const char *expected)
{
  g_autofree char *sketch = taken;
  g_autoptr (Folder) folder = folder_enter ();
  g_autoptr (DsAnalysis) analysis = analyze (sketch, NULL);

  g_assert_true (ds_analysis_export (analysis, "out.onnx", DS_EXPORT_FOLD, NULL, NULL, NULL));

  g_autoptr (DsModel) written = open_model ("out.onnx");
  expect_stated (written, "y", expected);
}

/* `count` times `step`, in which $ stands for the step's number and % for the next one. */
static char *
repeat (const char *before, const char *step, int count, const char *after)
{
  GString *text = g_string_new (before);

  for (int i = 0; i < count; i++)
    for (const char *c = step; *c != '\0'; c++)
      if (*c == '$' || *c == '%')
        g_string_append_printf (text, "%d", i + (*c == '%'));
      else
        g_string_append_c (text, *c);
  return g_string_free (g_string_append (text, after), FALSE);
}

/* A field that holds `taken`. */
static GBytes *
wrap (guint number, GBytes *taken)
{
  guint8 header[DS_WIRE_MAX_HEADER];
  guint size = ds_wire_write_varint (header, ds_wire_tag (number, PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED));

  size += ds_wire_write_varint (header + size, g_bytes_get_size (taken));
  return join_bytes (g_bytes_new (header, size), taken);
}

/* So many fields of that number, each with nothing in it. */
static GBytes *
empty_fields (guint number, gsize count)
{
  guint8 *bytes = g_malloc0 (2 * count);

  for (gsize i = 0; i < count; i++)
    bytes[2 * i] = (guint8) ds_wire_tag (number, PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED);
  return g_bytes_new_take (bytes, 2 * count);
}

static char *
nest_ifs (int depth)
{
  g_autofree char *opening =
      repeat ("input c: bool[]; input x: float[N]; y = ", "If<then_branch=graph { t$ = ", depth, "Neg(x);");

  return repeat (opening, "}, else_branch=graph { e$ = Abs(x); }>(c);", depth, "");
}

/* Each function calls the one before it `width` times. The first one is `body`. */
static char *
nest_calls (int depth, int width, const char *body)
{
  g_autofree char *first = g_strdup_printf ("input x: float[N]; function f::F0(p) { %s output r; }", body);
  g_autofree char *last = g_strdup_printf ("y = f::F%d(x);", depth - 1);
  g_autofree char *calls =
      repeat ("function f::F%(p) {", "u$ = f::F#(p);", width - 1, "r = f::F$(p); output r; }");

  return repeat (first, g_strdelimit (calls, "#", '$'), depth - 1, last);
}

CONFINED_TEST (nested_graphs)
{
  GBytes *graph = empty_fields (GRAPH_NAME, 1);

  accept_sketch (nest_ifs (DS_MAX_NESTING), "float[N]");
  refuse_sketch (nest_ifs (DS_MAX_NESTING + 1), "nested more than 64");
  for (int i = 0; i < 3000; i++)
    graph = wrap (GRAPH_NODE, wrap (NODE_ATTRIBUTE, wrap (ATTRIBUTE_GRAPH, graph)));
  refuse (wrap (MODEL_GRAPH, graph), "nested more than 64");
}

CONFINED_TEST (nested_loops)
{
  g_autofree char *opening =
      repeat ("input n: int64[]; input v0: float[N]; y = ",
              "Loop<body=graph { input i$: int64[]; input c$: bool[]; input v%: float; output c$; output w$;"
              "  w$ = ",
              DS_MAX_NESTING, "Concat<axis=0>(v64, v64);");
  g_autofree char *sketch = repeat (opening, "}>(n, , v0);", DS_MAX_NESTING, "");
  g_autoptr (DsAnalysis) analysis = analyze (sketch, NULL);
  const DsTensor *y = ds_model_find_tensor (ds_analysis_get_model (analysis), "y", NULL);

  g_assert_cmpstr (ds_analysis_get_type_name (analysis, y), ==, "float");
  g_assert_cmpint (ds_analysis_get_status (analysis, y), >=, DS_STATUS_DATA_DEPENDENT);
}

CONFINED_TEST (graphs_in_one_node)
{
  static const char *const start = "input x: float[N]; y = Neg(x); com.acme::Mine<";

  accept_sketch (repeat (start, "g$=graph { output x; },", DS_MAX_SUBGRAPHS, "k=1>(x); output y;"),
                 "float[N]");
  refuse_sketch (repeat (start, "g$=graph { output x; },", DS_MAX_SUBGRAPHS + 1, "k=1>(x)"),
                 "more than 256 graphs");
}

CONFINED_TEST (nested_types)
{
  g_autofree char *opening = repeat ("input x: ", "sequence(", 3000, "float[1]");

  refuse_sketch (repeat (opening, ")", 3000, "; Identity(x)"), "nested more than 64");
}

CONFINED_TEST (nested_calls)
{
  accept_sketch (nest_calls (DS_MAX_NESTING, 1, "r = Neg(p);"), "float[N]");
  refuse_sketch (nest_calls (DS_MAX_NESTING + 1, 1, "r = Neg(p);"), "nested more than 64");
}

CONFINED_TEST (calls_that_multiply)
{
  g_autofree char *heavy = repeat ("r = Neg<note=\"", "0123456789", 10000, "\">(p);");

  accept_sketch (nest_calls (14, 2, "r = Neg(p);"), "float[N]");
  refuse_sketch (nest_calls (60, 2, "r = Neg(p);"), "which is the limit");
  refuse_sketch (nest_calls (14, 2, heavy), "expand to more than 256 MiB");
}

CONFINED_TEST (recursion_and_cycles)
{
  check_conflict ("function f::F(p) { r = f::F(p); output r; } f::F(float[2])", "itself");
  check_conflict ("a = Neg(b); b = Neg(a);", "cycle");
}

CONFINED_TEST (nodes)
{
  accept_sketch (repeat ("input t0: float[N];", "t% = Neg(t$);", 200000, "y = Neg(t200000);"), "float[N]");
  refuse (wrap (MODEL_GRAPH, empty_fields (GRAPH_NODE, DS_MAX_NODES + 1)), "more than 1000000 nodes");
}

CONFINED_TEST (nodes_stored_backwards)
{
  accept_sketch (repeat ("input t100000: float[N]; y = Neg(t0);", "t$ = Neg(t%);", 100000, "output y;"),
                 "float[N]");
}

CONFINED_TEST (tensors)
{
  refuse (wrap (MODEL_GRAPH, wrap (GRAPH_NODE, empty_fields (NODE_OUTPUT, DS_MAX_TENSORS + 1))),
          "more than 2000000 tensors");
}

CONFINED_TEST (many_inputs)
{
  g_autofree char *symbols = repeat ("Concat<axis=0>(", "float[n$],", 9999, "float[N])");
  g_autoptr (DsAnalysis) analysis = analyze (symbols, NULL);

  g_assert_cmpuint (ds_analysis_count (analysis, DS_STATUS_CONFLICT), ==, 0);
  accept_sketch (repeat ("input x: float[N]; y = Concat<axis=0>(", "x,", 9999, "x);"), "float[10000*N]");
  accept_sketch (repeat ("y = Sum(", "float[N],", 9999, "float[1]);"), "float[N]");
}

CONFINED_TEST (structure)
{
  gsize size = ((gsize) DS_MAX_STRUCTURE_MIB << 20) + 1;

  refuse (wrap (MODEL_GRAPH, wrap (GRAPH_NAME, g_bytes_new_take (g_malloc0 (size), size))),
          "more than 256 MiB of nodes");
}

CONFINED_TEST (memory)
{
  if (!DS_IS_SANITIZED)
    refuse (wrap (MODEL_GRAPH, empty_fields (GRAPH_INITIALIZER, 8000000)), "more than 1024 MiB of memory");
}

CONFINED_TEST (memory_for_shapes)
{
  if (DS_IS_SANITIZED)
    return;

  g_autofree char *contents = repeat ("const t0: int64[512];", "t% = Neg(t$);", 80000, "");
  g_autofree char *input = repeat ("input t0: float[", "N,", DS_MAX_RANK - 1, "N];");
  g_autofree char *shapes = repeat (input, "t% = Transpose(t$);", 300000, "");
  GError *error = NULL;

  check (contents, "int64[512] = ?");

  g_autoptr (DsModel) model = sketch_model (shapes);
  g_assert_null (ds_analysis_new (model, NULL, NULL, &error));
  expect_error (&error, DS_ERROR_LIMIT, "more than 512 MiB of memory");
}

CONFINED_TEST (rank)
{
  accept_sketch (repeat ("y = Squeeze(float[", "1,", DS_MAX_RANK - 1, "5]);"), "float[5]");
  refuse_sketch (repeat ("Squeeze(float[", "1,", DS_MAX_RANK, "5])"), "rank above 64");
  refuse_sketch (repeat ("const w: float[", "1,", DS_MAX_RANK, "5]; Neg(w)"), "rank above 64");
  accept_sketch (repeat ("input t0: float[];", "t% = Unsqueeze(t$, {0});", 1000, "y = Neg(t1000);"), "float");
  check ("Reshape(float[N], int64[1000000000])", "float");
}

CONFINED_TEST (followed_contents)
{
  check ("const k: int64[512]; Gather(k, 511)", "int64[] = 0");
  check ("const k: int64[513]; Gather(k, 511)", "int64[] = ?");
  check ("ConstantOfShape({1000000, 1000000})", "float[1000000, 1000000]");
  check ("Tile({1,2}, {1000000000000})", "int64[2000000000000]");
  check ("Range(0, 1000000000000000000, 1)", "int64[1000000000000000000]");
}

CONFINED_TEST (formulas_that_explode)
{
  static const char *const steps[] = {
    "t% = Flatten<axis=0>(MatMul(Transpose(Pad(t$, {0,0,0,1})), t$));",
    "t% = Concat<axis=1>(t$, Slice(t$, {3}, {-2}, {1}, {3}), float[1,m$]);",
    "t% = Add(Pad(t$, {0,0,0,1}), float[1,m$]);",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++)
    {
      g_autofree char *sketch = repeat ("input t0: float[1,N];", steps[i], 500, "y = Shape(t500);");

      check (sketch, "int64[2]");
    }
}

CONFINED_TEST (many_trips)
{
  check ("Loop<body=graph { input i: int64[]; input c: bool[]; r = Unsqueeze(i, {0}); output c; output r; }>"
         "(1000000000000000000, )",
         "int64[1000000000000000000, 1]");
}

CONFINED_TEST (dims_near_the_largest_integer)
{
  check ("Concat<axis=0>(float[9223372036854775806], float[1])", "float[9223372036854775807]");
  check ("Slice(float[9223372036854775807], {-2}, {INT64_MAX})", "float[2]");
  check ("Shape(Concat<axis=0>(float[9223372036854775807], float[1]))", "int64[1]");
  check ("Shape(Flatten<axis=0>(float[9223372036854775807, 9223372036854775807]))", "int64[2]");
}

TEST (short_payload)
{
  g_autoptr (DsAnalysis) analysis = analyze ("const s: int64[3] = {1,2}; Reshape(float[2], s)", NULL);
  guint count;
  const DsProblem *const *problems = ds_analysis_get_problems (analysis, &count);

  g_assert_cmpuint (count, ==, 1);
  expect_text (ds_problem_get_message (problems[0]), "constant s does not match its dims");
}
