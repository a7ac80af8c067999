/* What every command is given: a model, edits, and a plea for help. */
#pragma once

#include "output.h"

#include <dimscope/dimscope.h>

typedef struct Request Request;

/* A row of the table in main.c. Each command has a file of its own. */
typedef struct
{
  const char *name;
  const char *operands; /* with the options that it cannot do without */
  const char *options;  /* the others, for the program's usage */
  const char *summary;  /* marked with N_() */
  gboolean takes_edits;

  /* Gets the arguments after its name. If it sets the error or the request's help, its status is not used. */
  ExitStatus (*run) (Request *request, char **arguments, GError **error);
} Command;

struct Request
{
  const Command *command;
  char *help; /* if set, it is all that is wanted */
  char *model;
  DsEdits *edits;
  gpointer options; /* the command's own, for the callbacks of its options */
};

void request_clear (Request *request);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Request, request_clear)

/* Reads the edits, the command's own options and the model's path. A second operand goes to `second`, if that
 * is given. FALSE if there is nothing to run: with `error` set, or else with the request's help. */
gboolean request_parse (Request *request, char **arguments, const GOptionEntry *entries, char **second,
                        GError **error);

/* Opens the model at `path`, and infers it with the request's edits. */
DsAnalysis *request_analyze (const Request *request, const char *path, GError **error);
