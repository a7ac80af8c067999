/* The commands that measure and compare models. Most give the command line's report, and its JSON. */
#include "bridge.h"

#include "cost-report.h"
#include "diff-report.h"
#include "verify-report.h"

#include <math.h>

typedef struct
{
  GString *text, *json;
  GError *error;
} Reply;

#define REPLY_INIT                                                                                           \
  {                                                                                                          \
    g_string_new (NULL), g_string_new (NULL)                                                                 \
  }

/* Frees the reply. */
static PyObject *
give_reply (Reply *reply)
{
  g_autoptr (GString) text = reply->text;
  g_autoptr (GString) json = reply->json;
  g_autoptr (GError) error = reply->error;

  if (json->len == 0)
    return raise_error (error);
  return Py_BuildValue ("NN", from_text (g_strchomp (text->str)), from_text (json->str));
}

static void
reply_with_diff (Reply *reply, DsAnalysis *analysis, DsAnalysis *other, GCancellable *cancellable)
{
  g_autoptr (DsDiff) diff = ds_diff_new (analysis, other, cancellable, &reply->error);

  if (diff == NULL)
    return;
  append_diff_report (reply->text, diff);
  append_diff_json (reply->json, diff);
}

static PyObject *
diff (PyObject *module, PyObject *arguments)
{
  GCancellable *cancellable;
  DsAnalysis *analysis, *other;

  if (!PyArg_ParseTuple (arguments, "O&O&O&", as_cancellable, &cancellable, as_analysis, &analysis,
                         as_analysis, &other))
    return NULL;

  Reply reply = REPLY_INIT;
  WITHOUT_GIL (reply_with_diff (&reply, analysis, other, cancellable));
  return give_reply (&reply);
}

static void
reply_with_cost (Reply *reply, DsAnalysis *analysis, GCancellable *cancellable)
{
  g_autoptr (DsCosts) costs = ds_costs_new (analysis, cancellable);

  if (g_cancellable_set_error_if_cancelled (cancellable, &reply->error))
    return;
  append_cost_report (reply->text, analysis, costs);
  append_cost_json (reply->json, costs);
}

static PyObject *
cost (PyObject *module, PyObject *arguments)
{
  GCancellable *cancellable;
  DsAnalysis *analysis;

  if (!PyArg_ParseTuple (arguments, "O&O&", as_cancellable, &cancellable, as_analysis, &analysis))
    return NULL;

  Reply reply = REPLY_INIT;
  WITHOUT_GIL (reply_with_cost (&reply, analysis, cancellable));
  return give_reply (&reply);
}

static PyObject *
profile (PyObject *module, PyObject *arguments)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (DsProfile) result = NULL;
  g_auto (GStrv) ranges = NULL;
  g_auto (GStrv) warnings = NULL;
  GCancellable *cancellable;
  DsModel *model;
  DsEdits *edits;
  int format;

  if (!PyArg_ParseTuple (arguments, "O&O&O&O&i", as_cancellable, &cancellable, as_model, &model, as_edits,
                         &edits, as_texts, &ranges, &format))
    return NULL;
  if (format < DS_PROFILE_TRTEXEC || format > DS_PROFILE_ORT)
    return raise_error (NULL);
  WITHOUT_GIL (result = ds_profile_new (model, edits, (const char *const *) ranges, cancellable, &error));

  g_autofree char *flags = result != NULL ? ds_profile_format (result, format, &warnings, &error) : NULL;
  return flags != NULL ? Py_BuildValue ("NN", from_text (flags), from_texts (warnings)) : raise_error (error);
}

/* Sizes may name the symbols of either analysis. */
static gboolean
add_sizes (DsRunner *runner, char **texts, const DsAnalysis *analysis, const DsAnalysis *other,
           GError **error)
{
  for (; *texts != NULL; texts++)
    {
      g_autoptr (DsSizes) sizes = other != NULL ? ds_sizes_parse (other, *texts, NULL) : NULL;

      if (sizes == NULL && (sizes = ds_sizes_parse (analysis, *texts, error)) == NULL)
        return FALSE;
      ds_runner_add_sizes (runner, sizes);
    }
  return TRUE;
}

/* NULL after an exception. */
static DsRunner *
make_runner (PyObject *settings, const DsAnalysis *analysis, const DsAnalysis *other)
{
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) sizes = NULL;
  g_auto (GStrv) feeds = NULL;
  double absolute, relative, timeout;
  const char *python;
  int random_weights;

  if (!PyArg_ParseTuple (settings, "yO&O&pddd", &python, as_texts, &sizes, as_texts, &feeds, &random_weights,
                         &absolute, &relative, &timeout))
    return NULL;

  g_autoptr (DsRunner) runner =
      ds_runner_new (python, random_weights ? DS_RUNNER_RANDOM_WEIGHTS : DS_RUNNER_DEFAULT);
  ds_runner_set_tolerance (runner, absolute, relative);
  if (timeout >= 0)
    ds_runner_set_timeout (runner, (guint) MIN (ceil (timeout), G_MAXINT));
  for (char **pair = feeds; pair[0] != NULL && pair[1] != NULL; pair += 2)
    ds_runner_add_feed (runner, *pair[0] != '\0' ? pair[0] : NULL, pair[1]);
  if (add_sizes (runner, sizes, analysis, other, &error))
    return g_steal_pointer (&runner);
  raise_error (error);
  return NULL;
}

/* Takes `verdict`. `checked` is the model that ran alone, if one did. */
static void
reply_with_verdict (Reply *reply, DsVerdict *verdict, const DsModel *checked)
{
  if (verdict == NULL)
    return;
  append_verify_report (reply->text, verdict, checked);
  append_verify_json (reply->json, verdict, checked);
  ds_verdict_unref (verdict);
}

static PyObject *
verify (PyObject *module, PyObject *arguments)
{
  GCancellable *cancellable;
  DsAnalysis *analysis, *other = NULL;
  PyObject *settings;

  if (!PyArg_ParseTuple (arguments, "O&O!O&|O&", as_cancellable, &cancellable, &PyTuple_Type, &settings,
                         as_analysis, &analysis, as_analysis, &other))
    return NULL;

  g_autoptr (DsRunner) runner = make_runner (settings, analysis, other);
  if (runner == NULL)
    return NULL;

  Reply reply = REPLY_INIT;
  DsVerdict *verdict;
  WITHOUT_GIL (verdict = other != NULL
                             ? ds_runner_compare (runner, analysis, other, cancellable, &reply.error)
                             : ds_runner_check (runner, analysis, cancellable, &reply.error));
  reply_with_verdict (&reply, verdict, other == NULL ? ds_analysis_get_model (analysis) : NULL);
  return give_reply (&reply);
}

static PyObject *
verify_export (PyObject *module, PyObject *arguments)
{
  GCancellable *cancellable;
  DsAnalysis *analysis;
  DsExportFlags flags;
  PyObject *settings;

  if (!PyArg_ParseTuple (arguments, "O&O!O&O&", as_cancellable, &cancellable, &PyTuple_Type, &settings,
                         as_analysis, &analysis, as_export_flags, &flags))
    return NULL;

  g_autoptr (DsRunner) runner = make_runner (settings, analysis, NULL);
  if (runner == NULL)
    return NULL;

  Reply reply = REPLY_INIT;
  DsVerdict *verdict;
  WITHOUT_GIL (verdict = ds_runner_check_export (runner, analysis, flags, cancellable, &reply.error));
  reply_with_verdict (&reply, verdict, NULL);
  return give_reply (&reply);
}

PyMethodDef command_methods[] = {
  { "diff", diff, METH_VARARGS },
  { "cost", cost, METH_VARARGS },
  { "profile", profile, METH_VARARGS },
  { "verify", verify, METH_VARARGS },
  { "verify_export", verify_export, METH_VARARGS },
  { NULL },
};
