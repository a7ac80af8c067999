/* The commands that measure and compare models. Each gives the command line's report, and its JSON. */
#include "bridge.h"

#include "diff-report.h"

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

PyMethodDef command_methods[] = {
  { "diff", diff, METH_VARARGS },
  { NULL },
};
