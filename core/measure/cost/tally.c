/* Adds tallies up, evaluates them, and writes them as formulas. */
#include "measure/cost/tally.h"

#include <string.h>

void
ds_tally_clear (DsTally *tally)
{
  g_free (tally->shares);
  *tally = (DsTally){ 0 };
}

DsTally
ds_tally_copy (const DsTally *tally)
{
  DsTally copy = *tally;

  copy.shares = g_memdup2 (tally->shares, tally->count * sizeof (DsShare));
  return copy;
}

/* Where the share of `product` is, or belongs. */
static guint
find_place (const DsTally *tally, guint product)
{
  guint start = 0, end = tally->count;

  while (start < end)
    {
      guint middle = start + (end - start) / 2;

      if (tally->shares[middle].product < product)
        start = middle + 1;
      else
        end = middle;
    }
  return start;
}

void
ds_tally_add_share (DsTally *tally, DsShare share)
{
  tally->is_partial |= share.coefficient == DS_SHARE_UNKNOWN;
  tally->is_too_large |= share.coefficient == DS_SHARE_TOO_LARGE;
  if (share.coefficient <= 0 || tally->is_too_large)
    return;

  guint place = find_place (tally, share.product);

  if (place < tally->count && tally->shares[place].product == share.product)
    {
      gint64 *sum = &tally->shares[place].coefficient;

      tally->is_too_large = share.coefficient > G_MAXINT64 - *sum;
      *sum += tally->is_too_large ? 0 : share.coefficient;
      return;
    }
  tally->shares = g_renew (DsShare, tally->shares, tally->count + 1);
  memmove (tally->shares + place + 1, tally->shares + place, (tally->count++ - place) * sizeof share);
  tally->shares[place] = share;
}

void
ds_tally_remove_share (DsTally *tally, DsShare share)
{
  if (share.coefficient <= 0 || tally->is_too_large)
    return;

  guint place = find_place (tally, share.product);

  tally->shares[place].coefficient -= share.coefficient;
  if (tally->shares[place].coefficient == 0)
    memmove (tally->shares + place, tally->shares + place + 1, (--tally->count - place) * sizeof share);
}

void
ds_tally_add (DsTally *tally, const DsTally *other)
{
  tally->is_partial |= other->is_partial;
  tally->is_too_large |= other->is_too_large;
  for (guint i = 0; i < other->count; i++)
    ds_tally_add_share (tally, other->shares[i]);
}

void
ds_tally_add_multiple (DsLedger *ledger, DsTally *tally, const DsTally *other, DsShare times)
{
  if (times.coefficient == 0)
    return;
  tally->is_partial |= other->is_partial;
  tally->is_too_large |= other->is_too_large;
  for (guint i = 0; i < other->count; i++)
    ds_tally_add_share (tally, ds_share_multiply (ledger, other->shares[i], times));
}

gint64
ds_multiply_counts (gint64 a, gint64 b)
{
  gint64 product;

  if (a == 0 || b == 0)
    return 0;
  if (a == DS_SHARE_UNKNOWN || b == DS_SHARE_UNKNOWN)
    return DS_SHARE_UNKNOWN;
  return a < 0 || b < 0 || __builtin_mul_overflow (a, b, &product) ? DS_SHARE_TOO_LARGE : product;
}

gint64
ds_factor_evaluate (const DsLedger *ledger, guint number, const DsSizes *sizes)
{
  const DsFactor *factor = ds_ledger_factor (ledger, number);
  gboolean is_whole = TRUE;
  gint64 value;

  if (!ds_is_unknown (factor->size))
    return sizes && ds_sizes_evaluate (sizes, ledger->analysis, factor->size, &value) ? MAX (value, 0)
                                                                                      : DS_SHARE_UNKNOWN;

  gint64 a = ds_tally_evaluate (ledger, &factor->choices[0], sizes, &is_whole);
  gint64 b = ds_tally_evaluate (ledger, &factor->choices[1], sizes, &is_whole);

  if (a < 0 || b < 0)
    return DS_SHARE_TOO_LARGE;
  return is_whole ? MAX (a, b) : DS_SHARE_UNKNOWN;
}

gint64
ds_share_evaluate (const DsLedger *ledger, DsShare share, const DsSizes *sizes)
{
  const DsProduct *product = ds_ledger_product (ledger, share.product);
  gint64 value = share.coefficient;

  for (guint i = 0; i < product->count; i++)
    value = ds_multiply_counts (value, ds_factor_evaluate (ledger, product->factors[i], sizes));
  return value;
}

gint64
ds_tally_evaluate (const DsLedger *ledger, const DsTally *tally, const DsSizes *sizes, gboolean *is_whole)
{
  gint64 sum = 0;

  if (tally->is_too_large)
    return DS_SHARE_TOO_LARGE;
  for (guint i = 0; i < tally->count; i++)
    {
      gint64 value = ds_share_evaluate (ledger, tally->shares[i], sizes);

      if (value == DS_SHARE_UNKNOWN)
        *is_whole = FALSE;
      else if (value < 0 || __builtin_add_overflow (sum, value, &sum))
        return DS_SHARE_TOO_LARGE;
    }
  return sum;
}

static void
write_share (const DsLedger *ledger, DsShare share, GString *out)
{
  const DsProduct *product = ds_ledger_product (ledger, share.product);
  gsize start = out->len;

  if (share.coefficient != 1 || product->count == 0)
    g_string_append_printf (out, "%" G_GINT64_FORMAT, share.coefficient);

  /* Plain names read best before brackets. */
  for (int plain = 1; plain >= 0; plain--)
    for (guint i = 0; i < product->count; i++)
      {
        const char *text = ds_ledger_factor (ledger, product->factors[i])->text;

        if ((strchr (text, '(') == NULL) == plain)
          g_string_append_printf (out, "%s%s", out->len > start ? "*" : "", text);
      }
}

static int
compare_shares (gconstpointer first, gconstpointer second, gpointer ledger)
{
  const DsShare *a = first, *b = second;

  return (int) ds_ledger_product (ledger, b->product)->count
         - (int) ds_ledger_product (ledger, a->product)->count;
}

void
ds_tally_write (const DsLedger *ledger, const DsTally *tally, GString *out)
{
  g_autoptr (GArray) shares = g_array_new (FALSE, FALSE, sizeof (DsShare));

  g_array_append_vals (shares, tally->shares, tally->count);
  g_array_sort_with_data (shares, compare_shares, (gpointer) ledger);
  for (guint i = 0; i < shares->len; i++)
    {
      g_string_append (out, i > 0 ? " + " : "");
      write_share (ledger, g_array_index (shares, DsShare, i), out);
    }
  if (shares->len == 0)
    g_string_append_c (out, '0');
}
