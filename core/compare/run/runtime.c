/* Starts helper.py, and speaks to it. A socket carries the messages, since it can time out. */
#include "compare/run/runtime.h"

#include "base/i18n.h"
#include "base/limits.h"
#include "compare/run/helper-script.h"
#include "model/npy.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/socket.h>

enum
{
  CHANNEL_FD = 3,
  BUFFER_SIZE = 64 * 1024,
};

struct DsRuntime
{
  char *python, *program, *folder, *log, *version;
  guint timeout;
  gboolean has_crashed;
  GCancellable *cancellable;
  GSubprocess *process;
  GIOStream *channel;
  GDataInputStream *in;
  GOutputStream *out;
};

GQuark
ds_runtime_refusal_quark (void)
{
  return g_quark_from_static_string ("ds-runtime-refusal");
}

GHashTable *
ds_samples_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, ds_sample_unref);
}

/* Failures. */

static gboolean
fail_absent (const char *python, const char *reason, GError **error)
{
  g_autofree char *name = g_filename_display_name (python);

  g_set_error (
      error, DS_ERROR, DS_ERROR_NO_RUNTIME,
      _ ("Running a model needs ONNX Runtime, and %s does not provide it (%s). "
         "Install it with “python3 -m pip install onnxruntime”, or set DIMSCOPE_PYTHON to a Python that has it."),
      name, reason);
  return FALSE;
}

/* The last line that the helper printed, or else how it ended. */
static char *
describe_end (DsRuntime *runtime)
{
  g_autofree char *log = NULL;

  if (g_subprocess_get_if_signaled (runtime->process))
    return g_strdup (g_strsignal (g_subprocess_get_term_sig (runtime->process)));
  if (!g_file_get_contents (runtime->log, &log, NULL, NULL) || *g_strchomp (log) == '\0')
    return g_strdup_printf (_ ("exit status %d"), g_subprocess_get_exit_status (runtime->process));

  const char *line_break = strrchr (log, '\n');
  return g_utf8_make_valid (line_break != NULL ? line_break + 1 : log, -1);
}

static gboolean
fail_out_of_memory (GError **error)
{
  g_set_error (error, DS_ERROR, DS_ERROR_RUN, _ ("ONNX Runtime ran out of memory."));
  return FALSE;
}

/* Says why the channel broke. `cause` is NULL if it simply closed. */
static gboolean
fail_channel (DsRuntime *runtime, const GError *cause, GError **error)
{
  if (g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_TIMED_OUT))
    {
      g_set_error (error, DS_ERROR, DS_ERROR_RUN,
                   ds_ngettext ("ONNX Runtime gave no answer in %u second, and was stopped.",
                                "ONNX Runtime gave no answer in %u seconds, and was stopped.",
                                runtime->timeout),
                   runtime->timeout);
      return FALSE;
    }
  if (cause != NULL && cause->domain == DS_ERROR)
    {
      g_propagate_error (error, g_error_copy (cause));
      return FALSE;
    }
  if (g_cancellable_set_error_if_cancelled (runtime->cancellable, error)
      || !g_subprocess_wait (runtime->process, runtime->cancellable, error))
    return FALSE;

  g_autofree char *end = describe_end (runtime);
  if (runtime->version == NULL)
    return fail_absent (runtime->python, end, error);
  runtime->has_crashed = !g_subprocess_get_if_signaled (runtime->process)
                         || g_subprocess_get_term_sig (runtime->process) != SIGKILL;
  if (!runtime->has_crashed)
    g_set_error (error, DS_ERROR, DS_ERROR_RUN,
                 _ ("ONNX Runtime was killed, most likely as memory ran out."));
  else
    g_set_error (error, DS_ERROR, DS_ERROR_RUN, _ ("ONNX Runtime crashed: %s."), end);
  return FALSE;
}

static gboolean
fail_garbled (GError **error)
{
  g_set_error (error, DS_ERROR, DS_ERROR_RUN, _ ("The answer of ONNX Runtime cannot be read."));
  return FALSE;
}

/* Sending. These leave their errors to fail_channel(). */

static void
append_word (GString *line, const char *word)
{
  g_string_append_uri_escaped (g_string_append_c (line, ' '), word, NULL, FALSE);
}

static gboolean
send_bytes (DsRuntime *runtime, gconstpointer bytes, gsize size, GError **error)
{
  return g_output_stream_write_all (runtime->out, bytes, size, NULL, runtime->cancellable, error);
}

static gboolean
send_line (DsRuntime *runtime, GString *line, GError **error)
{
  g_string_append_c (line, '\n');
  return send_bytes (runtime, line->str, line->len, error);
}

static const char *
name_type (DsElem elem)
{
  return elem == DS_ELEM_STRING ? "string" : ds_npy_type (elem);
}

static gboolean
send_sample (DsRuntime *runtime, const DsSample *sample, GError **error)
{
  g_autoptr (GString) line = g_string_new (NULL);

  if (sample->members != NULL)
    g_string_printf (line, "list %u", sample->members->len);
  else
    g_string_printf (line, "tensor %s %" G_GSIZE_FORMAT, name_type (sample->elem), sample->size);
  for (int axis = 0; axis < sample->rank; axis++)
    g_string_append_printf (line, " %" G_GINT64_FORMAT, sample->dims[axis]);
  if (!send_line (runtime, line, error))
    return FALSE;
  for (guint i = 0; sample->members != NULL && i < sample->members->len; i++)
    if (!send_sample (runtime, sample->members->pdata[i], error))
      return FALSE;
  return sample->size == 0 || send_bytes (runtime, sample->raw, sample->size, error);
}

static gboolean
send_feeds (DsRuntime *runtime, GHashTable *feeds, GError **error)
{
  GHashTableIter iter;
  gpointer name, sample;

  for (g_hash_table_iter_init (&iter, feeds); g_hash_table_iter_next (&iter, &name, &sample);)
    {
      g_autoptr (GString) line = g_string_append_uri_escaped (g_string_new (NULL), name, NULL, FALSE);

      if (!send_line (runtime, line, error) || !send_sample (runtime, sample, error))
        return FALSE;
    }
  return TRUE;
}

/* Receiving. At the end of the stream, these fail without an error. */

/* At least two words, the missing ones empty. */
static char **
receive_words (DsRuntime *runtime, guint *count, GError **error)
{
  g_autofree char *line = g_data_input_stream_read_line (runtime->in, NULL, runtime->cancellable, error);

  if (line == NULL)
    return NULL;

  g_autofree char *padded = g_strconcat (line, " ", NULL);
  char **words = g_strsplit (padded, " ", -1);

  for (*count = 0; words[*count + 1] != NULL; ++*count)
    {
      g_autofree char *escaped = words[*count];
      g_autofree char *text = g_uri_unescape_string (escaped, NULL);

      words[*count] = g_utf8_make_valid (text != NULL ? text : escaped, -1);
    }
  return words;
}

static DsSample *
receive_tensor (DsRuntime *runtime, char **words, int rank, GError **error)
{
  gint64 dims[DS_MAX_RANK];
  gsize size = g_ascii_strtoull (words[2], NULL, 10), received = 0;
  DsElem elem = DS_N_ELEMS - 1;

  while (elem > DS_ELEM_UNKNOWN && g_strcmp0 (name_type (elem), words[1]) != 0)
    elem--;
  for (int axis = 0; axis < rank; axis++)
    dims[axis] = g_ascii_strtoll (words[3 + axis], NULL, 10);

  g_autoptr (DsSample) sample = ds_sample_new (elem, rank, dims);
  if (!ds_sample_allocate (sample, size, error)
      || !g_input_stream_read_all (G_INPUT_STREAM (runtime->in), sample->raw, size, &received,
                                   runtime->cancellable, error)
      || received < size)
    return NULL;
  if (elem == DS_ELEM_UNKNOWN)
    g_clear_pointer (&sample->raw, g_free);
  return g_steal_pointer (&sample);
}

static DsSample *
receive_sample (DsRuntime *runtime, GError **error)
{
  guint count;
  g_auto (GStrv) words = receive_words (runtime, &count, error);

  if (words == NULL)
    return NULL;
  if (g_str_equal (words[0], "opaque"))
    return ds_sample_new (DS_ELEM_UNKNOWN, -1, NULL);
  if (g_str_equal (words[0], "tensor") && count >= 3 && count - 3 <= DS_MAX_RANK)
    return receive_tensor (runtime, words, (int) count - 3, error);
  if (g_str_equal (words[0], "map"))
    {
      DsSample *values = receive_sample (runtime, error);

      if (values != NULL)
        values->keys = g_strdup (words[1]);
      return values;
    }
  if (!g_str_equal (words[0], "list") && !fail_garbled (error))
    return NULL;

  g_autoptr (DsSample) sequence = ds_sample_new_sequence ();
  for (guint64 n = g_ascii_strtoull (words[1], NULL, 10); n > 0; n--)
    {
      DsSample *member = receive_sample (runtime, error);

      if (member == NULL)
        return NULL;
      g_ptr_array_add (sequence->members, member);
    }
  return g_steal_pointer (&sequence);
}

static GHashTable *
receive_samples (DsRuntime *runtime, guint64 n_samples, GError **error)
{
  g_autoptr (GHashTable) samples = ds_samples_new ();

  for (; n_samples > 0; n_samples--)
    {
      guint count;
      g_auto (GStrv) name = receive_words (runtime, &count, error);
      DsSample *sample = name != NULL ? receive_sample (runtime, error) : NULL;

      if (sample == NULL)
        return NULL;
      g_hash_table_insert (samples, g_strdup (name[0]), sample);
    }
  return g_steal_pointer (&samples);
}

/* `feeds` may be NULL. */
static GHashTable *
ask (DsRuntime *runtime, GString *request, GHashTable *feeds, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_auto (GStrv) answer = NULL;
  GHashTable *samples = NULL;
  guint count;

  if (send_line (runtime, request, &cause) && (feeds == NULL || send_feeds (runtime, feeds, &cause)))
    answer = receive_words (runtime, &count, &cause);

  if (answer != NULL && g_str_equal (answer[0], "refused"))
    g_set_error (error, DS_RUNTIME_REFUSAL, 0, _ ("ONNX Runtime says: %s"), answer[1]);
  else if (answer != NULL && g_str_equal (answer[0], "memory"))
    fail_out_of_memory (error);
  else if (answer == NULL
           || (samples = receive_samples (runtime, g_ascii_strtoull (answer[1], NULL, 10), &cause)) == NULL)
    fail_channel (runtime, cause, error);
  return samples;
}

gboolean
ds_runtime_load (DsRuntime *runtime, const char *path, const char *data_folder, gboolean optimize,
                 gboolean is_probe, GError **error)
{
  g_autoptr (GString) request = g_string_new ("load");

  append_word (request, path);
  append_word (request, data_folder);
  append_word (request, optimize ? "ORT_ENABLE_ALL" : "ORT_DISABLE_ALL");
  append_word (request, is_probe ? "probe" : "real");

  g_autoptr (GHashTable) nothing = ask (runtime, request, NULL, error);
  return nothing != NULL;
}

GHashTable *
ds_runtime_run (DsRuntime *runtime, GHashTable *feeds, const GPtrArray *names, GError **error)
{
  g_autoptr (GString) request = g_string_new ("run");

  g_string_append_printf (request, " %u", g_hash_table_size (feeds));
  for (guint i = 0; i < names->len; i++)
    append_word (request, names->pdata[i]);
  return ask (runtime, request, feeds, error);
}

GHashTable *
ds_runtime_list_types (DsRuntime *runtime, GError **error)
{
  g_autoptr (GString) request = g_string_new ("types");

  return ask (runtime, request, NULL, error);
}

GHashTable *
ds_runtime_read (DsRuntime *runtime, const char *path, GError **error)
{
  g_autoptr (GString) request = g_string_new ("read");
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);

  append_word (request, absolute);
  return ask (runtime, request, NULL, error);
}

/* Starting and ending. */

/* Python imports from the script's folder, so that is a new one, and never the model's. */
static gboolean
spawn (DsRuntime *runtime, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE);
  g_autofree char *script = g_build_filename (runtime->folder, "helper.py", NULL);
  int ends[2];

  if (!g_file_set_contents_full (script, DS_HELPER_SCRIPT, -1, G_FILE_SET_CONTENTS_NONE, 0600, error))
    return FALSE;
  if (socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return ds_fail_to_write (runtime->folder, error);
  g_subprocess_launcher_take_fd (launcher, ends[1], CHANNEL_FD);
  g_subprocess_launcher_set_cwd (launcher, runtime->folder);
  g_subprocess_launcher_set_stdout_file_path (launcher, runtime->log);

  g_autoptr (GSocket) socket = g_socket_new_from_fd (ends[0], error);
  if (socket == NULL)
    return FALSE;
  g_socket_set_timeout (socket, runtime->timeout);
  runtime->channel = G_IO_STREAM (g_socket_connection_factory_create_connection (socket));
  runtime->in = g_data_input_stream_new (g_io_stream_get_input_stream (runtime->channel));
  runtime->out = g_object_ref (g_io_stream_get_output_stream (runtime->channel));
  g_buffered_input_stream_set_buffer_size (G_BUFFERED_INPUT_STREAM (runtime->in), BUFFER_SIZE);

  g_autoptr (GError) cause = NULL;
  runtime->process = g_subprocess_launcher_spawn (launcher, &cause, runtime->program, script, NULL);
  return runtime->process != NULL || fail_absent (runtime->python, cause->message, error);
}

static gboolean
start (DsRuntime *runtime, GError **error)
{
  g_autoptr (GError) cause = NULL;
  guint count;

  if (!spawn (runtime, error))
    return FALSE;

  g_auto (GStrv) greeting = receive_words (runtime, &count, &cause);
  if (greeting == NULL)
    return fail_channel (runtime, cause, error);
  runtime->version = g_strdup (greeting[1]);
  return TRUE;
}

static void
stop (DsRuntime *runtime)
{
  if (runtime->process != NULL)
    {
      g_subprocess_force_exit (runtime->process);
      g_subprocess_wait (runtime->process, NULL, NULL);
    }
  g_clear_object (&runtime->process);
  g_clear_object (&runtime->in);
  g_clear_object (&runtime->out);
  g_clear_object (&runtime->channel);
  g_clear_pointer (&runtime->version, g_free);
}

gboolean
ds_runtime_revive (DsRuntime *runtime)
{
  if (!runtime->has_crashed)
    return FALSE;
  runtime->has_crashed = FALSE;
  stop (runtime);
  return start (runtime, NULL);
}

DsRuntime *
ds_runtime_start (const char *python, guint timeout, GCancellable *cancellable, GError **error)
{
  g_autoptr (DsRuntime) runtime = g_new0 (DsRuntime, 1);

  if (python == NULL || *python == '\0')
    python = g_getenv ("DIMSCOPE_PYTHON");
  runtime->python = g_strdup (python != NULL && *python != '\0' ? python : "python3");
  runtime->timeout = timeout;
  runtime->cancellable = cancellable;

  g_autofree char *found = g_find_program_in_path (runtime->python);
  if (found == NULL && !fail_absent (runtime->python, _ ("there is no such program"), error))
    return NULL;

  g_autofree char *folder = g_dir_make_tmp ("dimscope-run-XXXXXX", error);
  if (folder == NULL)
    return NULL;
  runtime->folder = g_canonicalize_filename (folder, NULL);
  runtime->log = g_build_filename (runtime->folder, "log", NULL);
  runtime->program = g_canonicalize_filename (found, NULL);
  return start (runtime, error) ? g_steal_pointer (&runtime) : NULL;
}

static void
remove_folder (const char *folder)
{
  g_autoptr (GDir) entries = g_dir_open (folder, 0, NULL);

  for (const char *name; entries != NULL && (name = g_dir_read_name (entries)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);

      g_remove (path);
    }
  g_rmdir (folder);
}

void
ds_runtime_free (DsRuntime *runtime)
{
  stop (runtime);
  if (runtime->folder != NULL)
    remove_folder (runtime->folder);
  g_free (runtime->python);
  g_free (runtime->folder);
  g_free (runtime->log);
  g_free (runtime->program);
  g_free (runtime);
}

const char *
ds_runtime_get_version (const DsRuntime *runtime)
{
  return runtime->version;
}

const char *
ds_runtime_get_folder (const DsRuntime *runtime)
{
  return runtime->folder;
}
