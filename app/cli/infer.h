/* The work of infer, which the forms of ONNX Runtime's scripts share. */
#pragma once

#include "run-options.h"

typedef struct
{
  char *output;
  gboolean fold, simplify, clear, strict, json;
  gboolean verify;
  RunOptions run;
  gboolean quiet; /* no report */
  gboolean has_level;
  DsLevel level;
  gboolean external;
  char *external_location; /* NULL for a file per tensor */
  gint64 external_threshold;
  void (*review) (DsModel *original, const DsAnalysis *analysis); /* may be NULL */
} InferOptions;

void infer_options_clear (InferOptions *options);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (InferOptions, infer_options_clear)

ExitStatus infer_model (const Request *request, InferOptions *options, GError **error);
