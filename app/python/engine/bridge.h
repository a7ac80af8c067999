/* dimscope._engine: the library's calls for Python. Its types are in ../dimscope/_engine.pyi.
 *
 * Python holds only capsules, each of which owns a reference to something that never changes. All else is
 * copied out, so objects may die in any order. Reports are the command line's own, as text or as JSON. */
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <dimscope/dimscope.h>

/* Runs a statement while other Python threads do. */
#define WITHOUT_GIL(statement)                                                                               \
  do                                                                                                         \
    {                                                                                                        \
      PyThreadState *saved_state = PyEval_SaveThread ();                                                     \
      statement;                                                                                             \
      PyEval_RestoreThread (saved_state);                                                                    \
    }                                                                                                        \
  while (0)

/* Each takes its argument. If that is NULL, it raises `error` instead. */
PyObject *wrap_model (DsModel *pointer, const GError *error);
PyObject *wrap_edits (DsEdits *pointer, const GError *error);
PyObject *wrap_analysis (DsAnalysis *pointer, const GError *error);
PyObject *wrap_cancellable (GCancellable *pointer, const GError *error);

/* Converters for the "O&" of PyArg_ParseTuple(). What they give is borrowed. */
int as_model (PyObject *object, void *result);
int as_edits (PyObject *object, void *result);
int as_analysis (PyObject *object, void *result);
int as_cancellable (PyObject *object, void *result);
int as_export_flags (PyObject *object, void *flags);

/* A tuple of bytes, as a GStrv for the caller to free. */
int as_texts (PyObject *object, void *texts);

/* Raises the class of dimscope.errors that fits, and returns NULL. */
PyObject *raise_error (const GError *error);

PyObject *from_text (const char *text);
PyObject *from_texts (char *const *texts);

/* Takes `item`, which may be NULL after an exception. On failure it clears the list. */
void append_item (PyObject **list, PyObject *item);

extern PyMethodDef model_methods[], report_methods[], command_methods[];
