/* Runs dimscope-cli as a user does: from a shell, in a scratch folder. */
#pragma once

#include "check.h"
#include "expect.h"
#include "folder.h"

typedef struct
{
  char *folder;
  char *out, *err; /* of the last command */
} Shell;

/* A new folder, where m.onnx holds `sketch` unless that is NULL. */
Shell *shell_new (const char *sketch);
void shell_free (Shell *shell);
void shell_write_model (Shell *shell, const char *name, const char *sketch);

/* Runs `command`, with dimscope-cli on its PATH and the corpus at $CORPUS, and checks its exit status. */
void run (Shell *shell, int status, const char *command);

/* Runs a command that must print nothing on stdout, and `fragment` on stderr. */
void run_refused (Shell *shell, int status, const char *command, const char *fragment);

/* The type and shape that a written model declares for a tensor, as "float[N,3]", or "" for none. */
void expect_declared (Shell *shell, const char *model, const char *tensor, const char *expected);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Shell, shell_free)

/* Models that several tests use. */
#define PLAIN_MODEL "input x: float[N,3,H]; a = Relu(x); y = Flatten(a);"
#define LIMITED_MODEL "input x: float[N,K]; const w: float[4,2]; y = MatMul(x, w);"
#define CUSTOM_MODEL "input x: float[N,3]; a = com.acme::Mine(x); y = Relu(a);"
