/* Runs shell commands in a scratch folder, and checks what they did. */
#include "shell.h"

#include <sys/wait.h>

Shell *
shell_new (const char *sketch)
{
  Shell *shell = g_new0 (Shell, 1);

  shell->folder = g_dir_make_tmp ("dimscope-cli-XXXXXX", NULL);
  g_assert_nonnull (shell->folder);
  if (sketch != NULL)
    shell_write_model (shell, "m.onnx", sketch);
  return shell;
}

void
shell_free (Shell *shell)
{
  run (shell, 0, "rm -r \"$PWD\"");
  g_free (shell->folder);
  g_free (shell->out);
  g_free (shell->err);
  g_free (shell);
}

void
shell_write_model (Shell *shell, const char *name, const char *sketch)
{
  g_autofree char *path = g_build_filename (shell->folder, name, NULL);
  g_autoptr (GBytes) bytes = sketch_bytes (sketch);

  g_assert_true (
      g_file_set_contents (path, g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes), NULL));
}

void
run (Shell *shell, int status, const char *command)
{
  const char *argv[] = { "/bin/sh", "-c", command, NULL };
  g_autofree char *programs = g_path_get_dirname (CLI_PROGRAM);
  g_autofree char *path = g_strconcat (programs, ":", g_getenv ("PATH"), NULL);
  g_autofree char *corpus = corpus_path (".");
  g_auto (GStrv) environment = g_environ_setenv (g_get_environ (), "PATH", path, TRUE);
  g_autoptr (GError) error = NULL;
  int outcome = 0;

  environment = g_environ_setenv (environment, "CORPUS", corpus, TRUE);
  g_clear_pointer (&shell->out, g_free);
  g_clear_pointer (&shell->err, g_free);
  g_spawn_sync (shell->folder, (char **) argv, environment, G_SPAWN_DEFAULT, NULL, NULL, &shell->out,
                &shell->err, &outcome, &error);
  g_assert_no_error (error);
  if (WIFEXITED (outcome) && WEXITSTATUS (outcome) == status)
    return;
  g_printerr ("$ %s\n%s%sThe exit status is %d, not %d.\n", command, shell->out, shell->err,
              WEXITSTATUS (outcome), status);
  g_test_fail ();
}

void
run_refused (Shell *shell, int status, const char *command, const char *fragment)
{
  run (shell, status, command);
  g_assert_cmpstr (shell->out, ==, "");
  expect_text (shell->err, fragment);
}

void
expect_declared (Shell *shell, const char *model, const char *tensor, const char *expected)
{
  g_autofree char *path = g_build_filename (shell->folder, model, NULL);
  g_autoptr (DsModel) written = open_model (path);

  expect_stated (written, tensor, expected);
}
