/* Reads the arguments of infer, explain and extract. */
#include "config.h"

#include "edit-options.h"
#include "options.h"

#include <glib/gi18n.h>

static const char *const level_names[] = {
  [DS_LEVEL_RANKED] = "ranked",
  [DS_LEVEL_SYMBOLIC] = "symbolic",
  [DS_LEVEL_STATIC] = "static",
};

static gboolean
on_require (const char *flag, const char *word, gpointer data, GError **error)
{
  Request *request = data;

  for (DsLevel level = DS_LEVEL_RANKED; level <= DS_LEVEL_STATIC; level++)
    if (g_str_equal (word, level_names[level]))
      {
        request->level = MAX (request->level, level);
        request->has_level = TRUE;
        return TRUE;
      }
  return refuse_usage (error, _ ("--require takes ranked, symbolic or static, not “%s”."), word);
}

#define CALLBACK_OPTION(name, function, help, argument)                                                      \
  {                                                                                                          \
    name, 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, function, help, argument                         \
  }

/* Reads the edits, the command's own options and the model. A second operand goes to `second`, if given. */
static gboolean
parse_command (Request *request, char **arguments, const char *usage, const char *summary,
               const GOptionEntry *entries, char **second, GError **error)
{
  g_autoptr (GOptionContext) context = options_new (usage, summary, entries, request);

  add_edit_options (context);
  g_option_context_set_description (context, _ ("Each edit may repeat. A MODEL of “-” is standard input."));

  g_auto (GStrv) operands = options_parse (context, request, arguments, error);
  guint most = second != NULL ? 2 : 1;

  if (operands == NULL || request->help != NULL)
    return operands != NULL;
  if (operands[0] == NULL)
    return refuse_usage (error, _ ("No model was given."));
  if (g_strv_length (operands) > most)
    return refuse_usage (error, _ ("Unexpected argument “%s”."), operands[most]);
  request->model = g_strdup (operands[0]);
  if (second != NULL)
    *second = g_strdup (operands[1]);
  return TRUE;
}

static gboolean
parse_infer (Request *request, char **arguments, GError **error)
{
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &request->output, N_ ("Write the model with its shapes"),
      "OUT" },
    { "fold", 0, 0, G_OPTION_ARG_NONE, &request->fold,
      N_ ("Replace constant shape arithmetic by its values") },
    { "clear", 0, 0, G_OPTION_ARG_NONE, &request->clear, N_ ("Write the model without value_info") },
    CALLBACK_OPTION ("require", on_require, N_ ("Fail unless all is ranked, symbolic or static"),
                     N_ ("LEVEL")),
    { "strict", 0, 0, G_OPTION_ARG_NONE, &request->strict, N_ ("Make every warning an error") },
    { "json", 0, 0, G_OPTION_ARG_NONE, &request->json, N_ ("Report as JSON, with every tensor") },
    G_OPTION_ENTRY_NULL,
  };

  request->command = run_infer;
  return parse_command (request, arguments, "infer MODEL", _ ("Infer every shape, and report on the model."),
                        entries, NULL, error);
}

static gboolean
parse_explain (Request *request, char **arguments, GError **error)
{
  const GOptionEntry entries[] = { G_OPTION_ENTRY_NULL };

  request->command = run_explain;
  return parse_command (request, arguments, "explain MODEL [TENSOR]",
                        _ ("Tell how each dim of a tensor arose, or list all the problems."), entries,
                        &request->tensor, error);
}

static gboolean
parse_extract (Request *request, char **arguments, GError **error)
{
  const GOptionEntry entries[] = {
    { "node", 0, 0, G_OPTION_ARG_FILENAME, &request->node, N_ ("The node that has the problem"), "NAME" },
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &request->output, N_ ("Where to write the reproducer"),
      "OUT" },
    { "anonymize", 0, 0, G_OPTION_ARG_NONE, &request->anonymize, N_ ("Replace every name") },
    G_OPTION_ENTRY_NULL,
  };

  request->command = run_extract;
  if (!parse_command (request, arguments, "extract MODEL --node NAME -o OUT",
                      _ ("Write a small model, without weights, that shows the problem at one node."),
                      entries, NULL, error))
    return FALSE;
  if (request->help == NULL && (request->node == NULL || request->output == NULL))
    return refuse_usage (error, _ ("extract needs both --node NAME and -o OUT."));
  return TRUE;
}

static char *
describe_program (void)
{
  g_autofree char *edits = format_edit_examples ();

  return g_strconcat (
      _ ("Usage:"),
      "\n"
      "  dimscope-cli infer   MODEL [EDIT...] [-o OUT] [--fold] [--clear] [--require LEVEL] [--strict] [--json]\n"
      "  dimscope-cli explain MODEL [EDIT...] [TENSOR]\n"
      "  dimscope-cli extract MODEL [EDIT...] --node NAME -o OUT [--anonymize]\n"
      "  dimscope-cli --version\n\n",
      _ ("Infers, explains and edits the shapes of an ONNX model. Each command has its own --help."), "\n\n",
      _ ("Edits:"), "\n", edits, "\n\n",
      _ ("In place of ONNX Runtime’s symbolic_shape_infer.py and make_dynamic_shape_fixed:"),
      "\n"
      "  dimscope-cli --input MODEL --output OUT [--auto_merge] [--save_as_external_data] ...\n"
      "  dimscope-cli --dim_param NAME --dim_value SIZE MODEL OUT\n"
      "  dimscope-cli --input_name NAME --input_shape 1,3,224,224 MODEL OUT\n\n",
      _ ("Exit status:\n"
         "  0  done, even if some shapes stay unknown\n"
         "  1  the model cannot run with these dims, or --require or --strict is not met\n"
         "  2  bad usage, unreadable input or failed write"),
      "\n", NULL);
}

static gboolean
parse_any_form (Request *request, char **arguments, GError **error)
{
  const char *first = arguments[0];

  if (first == NULL)
    return refuse_usage (error, _ ("No command was given: use infer, explain or extract."));
  if (g_str_equal (first, "infer"))
    return parse_infer (request, arguments + 1, error);
  if (g_str_equal (first, "explain"))
    return parse_explain (request, arguments + 1, error);
  if (g_str_equal (first, "extract"))
    return parse_extract (request, arguments + 1, error);
  if (is_fixing_script_form (arguments))
    return parse_fixing_script_form (request, arguments, error);
  if (is_inference_script_form (arguments))
    return parse_inference_script_form (request, arguments, error);

  if (g_str_equal (first, "--help") || g_str_equal (first, "-h") || g_str_equal (first, "help"))
    request->help = describe_program ();
  else if (g_str_equal (first, "--version"))
    request->help = g_strdup ("dimscope-cli " PACKAGE_VERSION "\n");
  else
    return refuse_usage (error, _ ("“%s” is no command: start with infer, explain or extract."), first);
  return TRUE;
}

gboolean
request_parse (Request *request, char **arguments, GError **error)
{
  request->edits = ds_edits_new ();
  if (!parse_any_form (request, arguments, error))
    return FALSE;
  if (g_strcmp0 (request->output, "-") == 0 || g_strcmp0 (request->output, "") == 0)
    return refuse_usage (error, _ ("The output must be the path of a file."));
  if (!g_utf8_validate (request->tensor != NULL ? request->tensor : "", -1, NULL)
      || !g_utf8_validate (request->node != NULL ? request->node : "", -1, NULL))
    return refuse_usage (error, _ ("The name is not UTF-8 text."));
  return TRUE;
}

void
request_clear (Request *request)
{
  g_clear_pointer (&request->edits, ds_edits_free);
  g_free (request->help);
  g_free (request->model);
  g_free (request->output);
  g_free (request->external_location);
  g_free (request->tensor);
  g_free (request->node);
}
