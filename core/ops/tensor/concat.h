/* Joining and cutting along an axis, which the sequence operators share with Concat and Split. */
#pragma once

#include "infer/rule.h"

/* Sets the first output to the `count` parts, joined along `axis`. */
void ds_output_concatenation (DsRule *rule, const DsValue *const *parts, int count, gint64 axis);

/* The pieces of `whole` along `axis`, which may be -1 for unknown. The sizes must add up to its dim. */
const DsValue **ds_cut_pieces (DsRule *rule, const DsValue *whole, int axis, DsList sizes);
