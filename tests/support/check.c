/* Compares what the engine says of a sketch with what a test expects. */
#include "check.h"

#include "agree.h"
#include "infer/infer.h"
#include "scanner.h"

/* One dim or element, as the engine gives it. */
typedef struct
{
  const char *text;
  gboolean follows_from_inputs;
} Claim;

DsEdits *
parse_edits (const char *edits)
{
  DsEdits *list = ds_edits_new ();
  g_auto (GStrv) words = NULL;
  g_autoptr (GError) error = NULL;

  if (edits != NULL && edits[0] != '\0' && !g_shell_parse_argv (edits, NULL, &words, &error))
    g_error ("%s: %s", edits, error->message);
  for (char **word = words; word != NULL && *word != NULL; word++)
    {
      DsEditKind kind;

      if (!ds_edit_kind_from_flag (*word, &kind, &error))
        g_error ("%s", error->message);

      gboolean takes_text = ds_edit_kind_get_text (kind, DS_EDIT_TEXT_EXAMPLE) != NULL;

      if (takes_text && *++word == NULL)
        g_error ("%s needs an argument", word[-1]);
      if (!ds_edits_add (list, kind, takes_text ? *word : NULL, &error))
        g_error ("%s: %s", edits, error->message);
    }
  return list;
}

DsAnalysis *
analyze (const char *model, const char *edits)
{
  g_autoptr (DsModel) loaded = sketch_model (model);
  g_autoptr (DsEdits) list = parse_edits (edits);
  g_autoptr (GError) error = NULL;
  DsAnalysis *analysis = ds_analysis_new (loaded, list, NULL, &error);

  if (analysis == NULL)
    g_error ("Cannot analyze: %s\n%s", error->message, model);
  return analysis;
}

G_GNUC_PRINTF (2, 3)
static void
fail (const char *model, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *message = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_printerr ("FAILED in %s: %s\n  %s\n", g_test_get_path (), model, message);
  g_test_fail ();
}

/* The message of the first error that holds `fragment`, or NULL. */
static const char *
find_error (const DsAnalysis *analysis, const char *fragment)
{
  guint count;
  const DsProblem *const *problems = ds_analysis_get_problems (analysis, &count);

  for (guint i = 0; i < count; i++)
    if (ds_problem_get_severity (problems[i]) == DS_SEVERITY_ERROR
        && strstr (ds_problem_get_message (problems[i]), fragment) != NULL)
      return ds_problem_get_message (problems[i]);
  return NULL;
}

static DsAnalysis *
analyze_sound_model (const char *model, const char *edits)
{
  DsAnalysis *analysis = analyze (model, edits);
  const char *error = find_error (analysis, "");

  if (error != NULL)
    fail (model, "unexpected error: %s", error);
  return analysis;
}

/* Claims. Each list is NULL if nothing is known. */

static GArray *
list_dims (const DsAnalysis *analysis, const DsTensor *tensor)
{
  int rank = ds_analysis_get_rank (analysis, tensor);
  GArray *claims = rank >= 0 ? g_array_new (FALSE, FALSE, sizeof (Claim)) : NULL;

  for (int axis = 0; axis < rank; axis++)
    {
      g_autoptr (GPtrArray) symbols = ds_analysis_list_dim_symbols (analysis, tensor, axis);
      const char *text = ds_analysis_get_dim (analysis, tensor, axis, NULL);
      Claim claim = { text, !g_str_equal (text, "?") };

      for (guint i = 0; i < symbols->len; i++)
        claim.follows_from_inputs &= ds_symbol_get_status (symbols->pdata[i]) <= DS_STATUS_SYMBOLIC;
      g_array_append_val (claims, claim);
    }
  return claims;
}

static GArray *
list_items (const DsAnalysis *analysis, const DsTensor *tensor)
{
  const DsValue *value = ds_analysis_get_value (analysis, tensor);

  if (value->items == NULL)
    return NULL;

  GArray *claims = g_array_new (FALSE, FALSE, sizeof (Claim));
  DsAlgebra *algebra = ds_analysis_lock (analysis);
  for (int i = 0; i < ds_shape_count_items (value->shape); i++)
    {
      DsExpr item = ds_simplify (value->items[i]);
      Claim claim = { ds_print (algebra, item),
                      !ds_is_unknown (item) && (ds_symbol_kinds (item) & ~DS_SYMBOL_INPUT) == 0 };

      g_array_append_val (claims, claim);
    }
  ds_analysis_unlock (analysis);
  return claims;
}

/* Comparisons. Each returns what differs, or NULL. */

static char *
compare_claim (const DsAnalysis *analysis, Claim claim, const char *expected)
{
  if (g_str_equal (expected, "?"))
    return claim.follows_from_inputs ? g_strdup_printf ("%s should not be known", claim.text) : NULL;
  if (g_str_equal (expected, "true") || g_str_equal (expected, "false"))
    expected = expected[0] == 't' ? "1" : "0";

  g_autofree char *reason = find_disagreement (analysis, claim.text, expected);
  return reason != NULL ? g_strdup_printf ("%s should be %s: %s", claim.text, expected, reason) : NULL;
}

/* `list` is formulas between commas. */
static char *
compare_claims (const DsAnalysis *analysis, const GArray *claims, Scanner list)
{
  guint count = 0;

  for (; scan_peek (&list) != '\0'; scan (&list, ","), count++)
    {
      const char *expected = scan_peek (&list) == '"' ? scan_name (&list) : scan_until (&list, ",");
      char *difference = NULL;

      if (count < claims->len)
        difference = compare_claim (analysis, g_array_index (claims, Claim, count), expected);
      if (difference != NULL)
        return difference;
    }
  return count != claims->len ? g_strdup_printf ("%u entries should be %u", claims->len, count) : NULL;
}

static char *
compare_contents (const DsAnalysis *analysis, const DsTensor *tensor, Scanner expected)
{
  g_autoptr (GArray) items = list_items (analysis, tensor);

  if (g_str_equal (expected.at, "?"))
    {
      for (guint i = 0; items != NULL && i < items->len; i++)
        if (g_array_index (items, Claim, i).follows_from_inputs)
          return g_strdup ("the contents should not be known");
      return NULL;
    }
  if (items == NULL)
    return g_strdup ("the contents should be known");

  g_autofree char *flat = g_strdelimit (g_strdup (expected.at), "[]{}", ' ');
  return compare_claims (analysis, items, (Scanner){ flat, expected.names });
}

static char *
remove_spaces (const char *text)
{
  g_auto (GStrv) words = g_strsplit (text, " ", -1);

  return g_strjoinv ("", words);
}

/* The dims may stand inside a container's type: sequence(float[N]). */
static char *
compare_type (const DsAnalysis *analysis, const DsTensor *tensor, Scanner expected)
{
  const char *opening = strchrnul (expected.at, '[');
  Scanner rest = { opening, expected.names };
  const char *dims = scan (&rest, "[") ? scan_until (&rest, "]") : NULL;

  scan (&rest, "]");
  g_autofree char *type = g_strdup_printf ("%.*s%s", (int) (opening - expected.at), expected.at, rest.at);
  const char *our_type = ds_analysis_get_type_name (analysis, tensor);
  g_autofree char *wanted = remove_spaces (type);
  g_autofree char *found = remove_spaces (our_type != NULL ? our_type : "?");
  g_autoptr (GArray) claims = list_dims (analysis, tensor);

  if (!g_str_equal (wanted, found))
    return g_strdup ("the types differ");
  if (dims == NULL || claims == NULL)
    return dims == NULL && claims == NULL ? NULL : g_strdup ("only one has a rank");
  return compare_claims (analysis, claims, (Scanner){ dims, expected.names });
}

static void
check_output (const char *model, const DsAnalysis *analysis, const DsTensor *tensor, Scanner expected)
{
  Scanner rest = expected;
  Scanner type = { scan_until (&rest, "="), expected.names };
  g_autofree char *difference = compare_type (analysis, tensor, type);

  if (difference == NULL && scan (&rest, "=") && scan_peek (&rest) != '\0')
    difference = compare_contents (analysis, tensor, rest);
  if (difference == NULL)
    return;

  const char *type_name = ds_analysis_get_type_name (analysis, tensor);
  g_autofree char *shape = ds_analysis_format_shape (analysis, tensor);
  g_autofree char *contents = ds_analysis_format_contents (analysis, tensor);
  fail (model, "%s is %s %s = %s, expected %s: %s", ds_tensor_get_name (tensor),
        type_name != NULL ? type_name : "?", shape, contents != NULL ? contents : "?", expected.at,
        difference);
}

void
check_edited (const char *model, const char *edits, const char *expected)
{
  g_autoptr (DsAnalysis) analysis = analyze_sound_model (model, edits);
  g_autoptr (GStringChunk) names = g_string_chunk_new (256);
  Scanner list = { expected, names };
  guint n_outputs, count = 0;
  const DsTensor *const *outputs =
      ds_graph_get_outputs (ds_model_get_graph (ds_analysis_get_model (analysis)), &n_outputs);

  for (; scan_peek (&list) != '\0'; scan (&list, ";"), count++)
    {
      Scanner one = { scan_until (&list, ";"), names };

      if (count < n_outputs)
        check_output (model, analysis, outputs[count], one);
    }
  if (count != n_outputs)
    fail (model, "%u outputs, expected %u", n_outputs, count);
}

void
check (const char *model, const char *expected)
{
  check_edited (model, NULL, expected);
}

void
check_conflict (const char *model, const char *fragment)
{
  g_autoptr (DsAnalysis) analysis = analyze (model, NULL);
  const char *first = find_error (analysis, "");

  if (find_error (analysis, fragment) == NULL)
    fail (model, "expected an error with \"%s\", got: %s", fragment, first != NULL ? first : "none");
}

static void
check_conditions (const char *model, const DsCondition *const *(*get) (const DsAnalysis *, guint *),
                  const char *expected)
{
  g_autoptr (DsAnalysis) analysis = analyze_sound_model (model, NULL);
  g_autoptr (GString) joined = g_string_new (NULL);
  guint count;
  const DsCondition *const *conditions = get (analysis, &count);

  for (guint i = 0; i < count; i++)
    g_string_append_printf (joined, "%s%s", i > 0 ? "; " : "", ds_condition_get_expression (conditions[i]));
  if (!g_str_equal (joined->str, expected))
    fail (model, "the conditions are \"%s\", expected \"%s\"", joined->str, expected);
}

void
check_requires (const char *model, const char *expected)
{
  check_conditions (model, ds_analysis_get_requirements, expected);
}

void
check_assumes (const char *model, const char *expected)
{
  check_conditions (model, ds_analysis_get_assumptions, expected);
}
