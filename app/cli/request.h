/* What the user asked for, whichever form of the command line said it. */
#pragma once

#include "output.h"

#include <dimscope/dimscope.h>

typedef struct Request Request;

/* Returns the exit status, which the error decides instead if it is set. */
typedef ExitStatus (*Command) (const Request *request, const DsAnalysis *analysis, GError **error);

struct Request
{
  Command command;
  char *help; /* if set, it is all that is wanted */
  char *model;
  DsEdits *edits;
  char *output;

  /* infer */
  gboolean fold, clear, strict, json;
  gboolean quiet; /* no report */
  gboolean has_level;
  DsLevel level;
  gboolean external;
  char *external_location; /* NULL for a file per tensor */
  gint64 external_threshold;

  /* explain */
  char *tensor;

  /* extract */
  char *node;
  gboolean anonymize;
};

void request_clear (Request *request);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Request, request_clear)

/* Fills in a zeroed request from the arguments after the program's name. */
gboolean request_parse (Request *request, char **arguments, GError **error);

ExitStatus run_infer (const Request *request, const DsAnalysis *analysis, GError **error);
ExitStatus run_explain (const Request *request, const DsAnalysis *analysis, GError **error);
ExitStatus run_extract (const Request *request, const DsAnalysis *analysis, GError **error);
