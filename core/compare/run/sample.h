/* The contents of one tensor or sequence in one run. Immutable once filled, and counted by reference. */
#pragma once

#include "model/graph.h"

typedef struct
{
  DsElem elem; /* unknown for a sequence, and for what the runtime cannot hand over */
  int rank;    /* -1 likewise */
  gint64 *dims;
  gint64 count;
  guint8 *raw; /* little-endian; strings each end with a NUL; NULL if only the shape is known */
  gsize size;
  GPtrArray *members; /* of a sequence, or NULL */
  char *keys;         /* of a map, whose values are the elements, as one text; or NULL */
} DsSample;

/* Without elements yet. */
DsSample *ds_sample_new (DsElem elem, int rank, const gint64 *dims);
DsSample *ds_sample_new_sequence (void);
DsSample *ds_sample_ref (DsSample *sample);

/* Accepts NULL. */
void ds_sample_unref (gpointer sample);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DsSample, ds_sample_unref)

/* The machine's, in bytes. */
gint64 ds_get_memory_size (void);

/* Makes room for the elements, or fails if there is none. */
gboolean ds_sample_allocate (DsSample *sample, gsize size, GError **error);

/* The type in which elements travel: float for those that NumPy lacks. */
DsElem ds_sample_carrier (DsElem elem);

gboolean ds_sample_has_dims (const DsSample *sample, int rank, const gint64 *dims);

/* Such as "[2, 3]". */
char *ds_format_dims (int rank, const gint64 *dims);
char *ds_sample_format_shape (const DsSample *sample);

/* The same numbers in another type, or NULL if that would do more than round reals. */
DsSample *ds_sample_convert (DsSample *sample, DsElem elem);

/* With a new axis of size 1. */
DsSample *ds_sample_unsqueeze (const DsSample *sample, int axis);

/* One of `n_parts` equal runs along `axis`. */
DsSample *ds_sample_split (const DsSample *sample, int axis, guint n_parts, guint index);

/* Joins tensors of one shape along `axis`, taking `run` places from each in turn. NULL if they differ. */
DsSample *ds_sample_join (DsSample *const *parts, guint n_parts, int axis, gint64 run);

typedef struct
{
  double minimum, maximum; /* NaN if no element is finite */
  gint64 n_finite, n_nans, n_infinities;
} DsSpread;

DsSpread ds_sample_measure (const DsSample *sample);

/* Whether it has elements, and none is finite. */
gboolean ds_sample_is_void (const DsSample *sample);

/* For reading numbers a block at a time. */
enum
{
  DS_SAMPLE_BLOCK = 1024,
};

/* Decodes the block that starts at `first`, and gives its length: 0 at the end, and for strings. */
gsize ds_sample_read (const DsSample *sample, gint64 first, double *numbers);
