/* dimscope-cli: finds the command that the arguments name, and runs it. */
#include "config.h"

#include "commands.h"
#include "edit-options.h"
#include "language.h"
#include "options.h"

#include <glib/gi18n.h>
#include <signal.h>

static const Command commands[] = {
  { "infer", "MODEL",
    "[-o OUT] [--fold | --simplify] [--verify] [--clear] [--require LEVEL] [--strict] [--json]",
    N_ ("Infer every shape, and report on the model."), TRUE, run_infer },

  { "explain", "MODEL [TENSOR]", "", N_ ("Tell how each dim of a tensor arose, or list all the problems."),
    TRUE, run_explain },

  { "extract", "MODEL --node NAME -o OUT", "[--anonymize]",
    N_ ("Write a small model, without weights, that shows the problem at one node."), TRUE, run_extract },

  { "verify", "MODEL [OTHER]", "[--at SIZES]... [--feed INPUT=FILE.npy]... [--random-weights] [--json]",
    N_ ("Run a model to check its shapes, or two models to compare their outputs."), FALSE, run_verify },

  { "diff", "MODEL OTHER", "[--json]", N_ ("List what differs between two models, without running them."),
    FALSE, run_diff },
  { "cost", "MODEL", "[--at SIZES] [--json]",
    N_ ("Count parameters, multiply-adds and peak memory, as formulas or at given sizes."), TRUE, run_cost },

  { "profile", "MODEL --range NAME=MIN:OPT:MAX...", "[--format trtexec|polygraphy|ort]",
    N_ ("Print the flags of a TensorRT profile that the model is known to accept."), TRUE, run_profile },
};

static char *
format_usages (void)
{
  GString *out = g_string_new (NULL);

  for (const Command *command = commands; command < commands + G_N_ELEMENTS (commands); command++)
    g_string_append_printf (out, "  dimscope-cli %-7s %s%s%s%s\n", command->name, command->operands,
                            command->takes_edits ? " [EDIT...]" : "", *command->options != '\0' ? " " : "",
                            command->options);
  return g_string_free (out, FALSE);
}

static char *
describe_program (void)
{
  g_autofree char *usages = format_usages ();
  g_autofree char *edits = format_edit_examples ();

  return g_strconcat (
      _ ("Usage:"), "\n", usages, "  dimscope-cli --version\n\n",
      _ ("Infers, explains and edits the shapes of an ONNX model. Each command has its own --help."), "\n\n",
      _ ("Edits:"), "\n", edits, "\n\n",
      _ ("In place of ONNX Runtime’s symbolic_shape_infer.py and make_dynamic_shape_fixed:"),
      "\n"
      "  dimscope-cli --input MODEL --output OUT [--auto_merge] [--save_as_external_data] ...\n"
      "  dimscope-cli --dim_param NAME --dim_value SIZE MODEL OUT\n"
      "  dimscope-cli --input_name NAME --input_shape 1,3,224,224 MODEL OUT\n\n",
      _ ("Exit status:\n"
         "  0  done, even if some shapes stay unknown\n"
         "  1  the model cannot run with these dims, --require or --strict is not met, or models differ\n"
         "  2  bad usage, unreadable input, failed write, or a run that could not be judged"),
      "\n", NULL);
}

static void
refuse_command (const char *word, GError **error)
{
  g_autoptr (GString) names = g_string_new (commands[0].name);

  for (gsize i = 1; i < G_N_ELEMENTS (commands); i++)
    g_string_append_printf (names, ", %s", commands[i].name);
  if (word == NULL)
    refuse_usage (error, _ ("No command was given. Start with one of these: %s."), names->str);
  else
    refuse_usage (error, _ ("“%s” is no command. Start with one of these: %s."), word, names->str);
}

static ExitStatus
run (Request *request, char **arguments, GError **error)
{
  const char *first = arguments[0];

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    if (g_strcmp0 (first, commands[i].name) == 0)
      {
        request->command = &commands[i];
        return commands[i].run (request, arguments + 1, error);
      }
  if (is_fixing_script_form (arguments))
    return run_fixing_script_form (request, arguments, error);
  if (is_inference_script_form (arguments))
    return run_inference_script_form (request, arguments, error);

  if (first != NULL && g_strv_contains ((const char *[]){ "--help", "-h", "help", NULL }, first))
    request->help = describe_program ();
  else if (g_strcmp0 (first, "--version") == 0)
    request->help = g_strdup ("dimscope-cli " PACKAGE_VERSION "\n");
  else
    refuse_command (first, error);
  return EXIT_TROUBLE;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  ds_language_init ();
  g_set_prgname ("dimscope-cli");

  /* A limit on file size then fails the write, which is reported and cleaned up. */
  signal (SIGXFSZ, SIG_IGN);

  g_auto (Request) request = { .edits = ds_edits_new () };
  ExitStatus status = run (&request, argv + MIN (argc, 1), &error);

  if (request.help != NULL)
    {
      g_autoptr (GString) help = g_string_new (request.help);

      status = print_result (help, &error) ? EXIT_DONE : EXIT_TROUBLE;
    }
  return (int) (error != NULL ? print_error (error) : status);
}
