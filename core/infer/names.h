/* The names that files and users give to dims, and what each stands for during the walk. */
#pragma once

#include "infer/value.h"

typedef enum
{
  DS_NAME_AUTHORED,
  DS_NAME_GENERATED, /* by a tool, so it means nothing */
  DS_NAME_FORMULA,
} DsNameKind;

typedef struct DsName DsName;
struct DsName
{
  const char *text;
  DsNameKind kind;
  DsName *renamed;   /* what the edits made of it; itself if they left it */
  gint64 pinned;     /* or -1 */
  gboolean edited;   /* renamed or pinned */
  gboolean of_input; /* the file gives it to an input's dim */
  gboolean parsing;
  DsExpr size;      /* DS_UNKNOWN until it is bound */
  DsSymbol *symbol; /* if it is the name of an input's dim after the edits */
};

DsName *ds_name_find (DsAnalysis *analysis, const char *text);

/* Holds until the current scope ends. */
void ds_name_bind (DsAnalysis *analysis, DsName *name, DsExpr size);
void ds_names_undo (DsAnalysis *analysis, guint n_bound);

/* Its pin, its binding, its definition in the file or its value as a formula; or else DS_UNKNOWN. */
DsExpr ds_name_get_size (DsAnalysis *analysis, DsName *name);

/* Adds the user's assumptions whose names are all bound by now. With `last`, any other one is an error. */
void ds_apply_assumptions (DsAnalysis *analysis, gboolean last);
