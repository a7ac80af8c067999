/* Evaluates the text of a dim as Python would with exact fractions. It shares no code with core/expr, so
 * it checks the printer too. */
#pragma once

#include <dimscope/dimscope.h>

/* Values for names, on top of an analysis's definitions. */
typedef struct Sizes Sizes;

Sizes *sizes_new (const DsAnalysis *analysis);
Sizes *sizes_new_defined (const char *const *definitions, guint count); /* names and formulas, in turn */
void sizes_free (Sizes *sizes);
void sizes_set (Sizes *sizes, const char *name, gint64 value);

/* The names that were needed and had no value, each once. */
const GPtrArray *sizes_get_missing (const Sizes *sizes);

/* NAN if a name has no value or a divisor is 0. Exact for every int64. Text that is no formula is a name. */
long double sizes_evaluate (Sizes *sizes, const char *formula);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Sizes, sizes_free)
