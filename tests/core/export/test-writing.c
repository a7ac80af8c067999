/* How the file gets written: all at once, or not at all. */
#include "export/staging.h"
#include "exporting.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define MODEL "input x: float[N,100]; const w: float[100,1000]; y = MatMul(x, w);"

static gboolean
try_export (const DsAnalysis *analysis, const char *path, GError **error)
{
  return ds_analysis_export (analysis, path, DS_EXPORT_DEFAULT, NULL, NULL, error);
}

static DsAnalysis *
set_up (void)
{
  write_sketch ("m.onnx", MODEL);
  write_text ("out.onnx", "old");
  return analyze_file ("m.onnx", "--set N=2");
}

static void
expect_untouched (void)
{
  g_assert_true (file_holds ("out.onnx", "old"));
  expect_entries (".", "m.onnx out.onnx");
}

TEST (over_the_input_again_and_again)
{
  g_autoptr (Folder) folder = folder_enter ();
  g_autoptr (DsAnalysis) analysis = set_up ();

  g_assert_true (try_export (analysis, "out.onnx", NULL));
  g_assert_true (try_export (analysis, "m.onnx", NULL));
  g_assert_true (try_export (analysis, "m.onnx", NULL));
  g_assert_true (files_are_equal ("m.onnx", "out.onnx"));
  expect_entries (".", "m.onnx out.onnx");
}

TEST (keeps_links_and_permissions)
{
  g_autoptr (Folder) folder = folder_enter ();
  g_autoptr (DsAnalysis) analysis = set_up ();
  GStatBuf status;

  g_assert_no_errno (g_chmod ("out.onnx", 0640));
  g_assert_no_errno (symlink ("out.onnx", "link"));
  g_assert_true (try_export (analysis, "link", NULL));
  g_assert_true (g_file_test ("link", G_FILE_TEST_IS_SYMLINK));
  g_assert_true (file_holds ("out.onnx", "MatMul"));
  g_assert_no_errno (g_stat ("out.onnx", &status));
  g_assert_cmpuint (status.st_mode & 0777, ==, 0640);
}

TEST (no_room)
{
  g_autoptr (Folder) folder = folder_enter ();
  g_autoptr (DsAnalysis) analysis = set_up ();
  g_autoptr (GError) error = NULL;
  struct rlimit limit;

  getrlimit (RLIMIT_FSIZE, &limit);
  signal (SIGXFSZ, SIG_IGN);
  setrlimit (RLIMIT_FSIZE, &(struct rlimit){ 100000, limit.rlim_max });
  gboolean ok = try_export (analysis, "out.onnx", &error);
  setrlimit (RLIMIT_FSIZE, &limit);

  g_assert_false (ok);
  expect_text (error->message, "Cannot write out.onnx");
  expect_untouched ();
}

TEST (killed_halfway)
{
  if (g_test_subprocess ())
    {
      g_autoptr (DsAnalysis) analysis = analyze_file ("m.onnx", NULL);

      signal (SIGXFSZ, SIG_DFL);
      setrlimit (RLIMIT_FSIZE, &(struct rlimit){ 100000, 100000 });
      try_export (analysis, "out.onnx", NULL);
      return;
    }

  g_autoptr (Folder) folder = folder_enter ();
  g_autoptr (DsAnalysis) analysis = set_up ();

  g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_DEFAULT);
  g_test_trap_assert_failed ();
  expect_untouched ();
}

TEST (a_signal_removes_all_that_is_unfinished)
{
  static const int signals[] = { SIGINT, SIGTERM, SIGHUP };
  g_autoptr (Folder) folder = folder_enter ();

  for (gsize i = 0; i < G_N_ELEMENTS (signals); i++)
    {
      int status;
      pid_t child = fork ();

      if (child == 0)
        {
          signal (signals[i], SIG_DFL);

          DsStaging *staging = ds_staging_new ();
          if (ds_staging_make_folder (staging, "sub") && ds_staging_open (staging, "sub/data", 0600) >= 0
              && ds_staging_open (staging, "out.onnx", 0600) >= 0)
            raise (signals[i]);
          _exit (0);
        }
      g_assert_cmpint (waitpid (child, &status, 0), ==, child);
      g_assert_true (WIFSIGNALED (status) && WTERMSIG (status) == signals[i]);
      expect_entries (".", "");
    }
}

TEST (leaves_signal_handlers_as_they_were)
{
  signal (SIGTERM, SIG_DFL);
  signal (SIGHUP, SIG_IGN);

  DsStaging *staging = ds_staging_new ();
  g_assert_true (signal (SIGHUP, SIG_DFL) == SIG_IGN);
  ds_staging_free (staging);
  g_assert_true (signal (SIGTERM, SIG_DFL) == SIG_DFL);
}

TEST (a_dangling_link_stays_a_link)
{
  g_autoptr (Folder) folder = folder_enter ();
  g_autoptr (DsAnalysis) analysis = set_up ();

  write_text ("sub/other", "");
  g_assert_no_errno (symlink ("sub/second", "first"));
  g_assert_no_errno (symlink ("new.onnx", "sub/second"));
  g_assert_true (try_export (analysis, "first", NULL));
  g_assert_true (g_file_test ("first", G_FILE_TEST_IS_SYMLINK));
  g_assert_true (file_holds ("sub/new.onnx", "MatMul"));

  g_assert_no_errno (symlink ("loop", "loop"));
  g_assert_no_errno (symlink ("absent/new.onnx", "astray"));
  g_assert_false (try_export (analysis, "loop", NULL));
  g_assert_false (try_export (analysis, "astray", NULL));
  g_assert_true (g_file_test ("loop", G_FILE_TEST_IS_SYMLINK)
                 && g_file_test ("astray", G_FILE_TEST_IS_SYMLINK));
}

TEST (cancelled)
{
  g_autoptr (Folder) folder = folder_enter ();
  g_autoptr (DsAnalysis) analysis = set_up ();
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_cancellable_cancel (cancellable);
  g_assert_false (ds_analysis_export (analysis, "out.onnx", DS_EXPORT_DEFAULT, NULL, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  expect_untouched ();
}

TEST (source_changed)
{
  g_autoptr (Folder) folder = folder_enter ();
  g_autoptr (DsAnalysis) truncated = set_up ();
  GError *error = NULL;

  g_assert_no_errno (truncate ("m.onnx", 1000));
  g_assert_false (try_export (truncated, "out.onnx", &error));
  expect_error (&error, DS_ERROR_CHANGED, "m.onnx has changed on disk");

  g_autoptr (DsAnalysis) touched = set_up ();
  g_assert_no_errno (utimensat (AT_FDCWD, "m.onnx", (struct timespec[]){ { 1 }, { 1 } }, 0));
  g_assert_false (try_export (touched, "out.onnx", &error));
  expect_error (&error, DS_ERROR_CHANGED, "changed on disk");

  g_autoptr (DsAnalysis) replaced = set_up ();
  write_sketch ("m.onnx", "Relu(float[2])");
  g_assert_false (try_export (replaced, "m.onnx", &error));
  expect_error (&error, DS_ERROR_CHANGED, "changed on disk");
  expect_untouched ();
}

TEST (source_deleted)
{
  g_autoptr (Folder) folder = folder_enter ();
  g_autoptr (DsAnalysis) analysis = set_up ();

  g_assert_true (try_export (analysis, "before.onnx", NULL));
  g_assert_no_errno (g_unlink ("m.onnx"));
  g_assert_true (try_export (analysis, "out.onnx", NULL));
  g_assert_true (files_are_equal ("before.onnx", "out.onnx"));
}

TEST (bad_places)
{
  static const char *const paths[] = { "absent/out.onnx", ".", "m.onnx/out.onnx", "" };
  g_autoptr (Folder) folder = folder_enter ();
  g_autoptr (DsAnalysis) analysis = set_up ();

  for (gsize i = 0; i < G_N_ELEMENTS (paths); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_false (try_export (analysis, paths[i], &error));
      expect_text (error->message, "Cannot write");
    }
  expect_untouched ();
}
