/* What an input's elements stand for, as the nodes that use them tell. */
#pragma once

#include "compare/run/job.h"

/* Where uses disagree, the later one here wins. */
typedef enum
{
  DS_MEANING_NONE,
  DS_MEANING_POSITIVE, /* goes into a root or a logarithm, or divides */
  DS_MEANING_PENALTY,  /* a mask that is added: 0, or very negative */
  DS_MEANING_MASK,
  DS_MEANING_LENGTH, /* from 1 to `number` */
  DS_MEANING_INDEX,  /* from 0 up to, but without, `number` */
  DS_MEANING_EXACT,  /* `number` itself */
} DsMeaningKind;

typedef struct
{
  DsMeaningKind kind;
  gint64 number;
} DsMeaning;

DsMeaning ds_subject_find_meaning (const DsSubject *subject, const DsTensor *input, const DsSizes *sizes);

/* The attention node that is told its total length by a tensor, which the sizes must agree with; or NULL. */
const DsNode *ds_subject_find_counted_attention (const DsSubject *subject);
