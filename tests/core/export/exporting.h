/* Exports in one line. Call these inside a Folder. */
#pragma once

#include "check.h"
#include "expect.h"
#include "folder.h"

/* `edits` is as for analyze(). */
DsAnalysis *analyze_file (const char *path, const char *edits);

/* Returns the warnings, joined, in a string that needs no freeing. */
const char *export_file (const char *from, const char *edits, const char *to);

/* Writes in.onnx, exports it to out.onnx, and opens that. */
DsModel *export_sketch (const char *sketch, const char *edits);

void refuse_export (const char *from, const char *to, const char *fragment);

/* Takes `sentences`. The result needs no freeing. */
const char *join_sentences (GStrv sentences);

gboolean file_holds (const char *path, const char *text);
