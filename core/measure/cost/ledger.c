/* Numbers the factors and the products that tallies are made of, and tells which are larger than which. */
#include "measure/cost/tally.h"

#include <string.h>

enum
{
  MAX_PRODUCT_FACTORS = 4 * DS_MAX_RANK,
  MAX_PROOF_WORK = 100000, /* without a proof, a formula of the peak is only longer */
};

typedef struct
{
  DsExpr size;
  DsShare share;
} SizeEntry;

static gsize
product_size (guint count)
{
  return sizeof (DsProduct) + count * sizeof (guint);
}

static guint
hash_product (gconstpointer key)
{
  const DsProduct *product = key;
  guint hash = product->count;

  for (guint i = 0; i < product->count; i++)
    hash = hash * 31 + product->factors[i];
  return hash;
}

static gboolean
equal_products (gconstpointer first, gconstpointer second)
{
  const DsProduct *a = first, *b = second;

  return a->count == b->count && memcmp (a, b, product_size (a->count)) == 0;
}

static guint
number_product (DsLedger *ledger, const guint *factors, guint count)
{
  g_autofree DsProduct *product = g_malloc (product_size (count));
  gpointer number;

  product->count = count;
  for (guint i = 0; i < count; i++)
    product->factors[i] = factors[i];
  if (g_hash_table_lookup_extended (ledger->product_numbers, product, NULL, &number))
    return GPOINTER_TO_UINT (number);
  g_hash_table_insert (ledger->product_numbers, product, GUINT_TO_POINTER (ledger->products->len));
  g_ptr_array_add (ledger->products, g_steal_pointer (&product));
  return ledger->products->len - 1;
}

static guint
hash_pair (gconstpointer key)
{
  const guint *pair = key;

  return pair[0] * 65599 + pair[1];
}

static gboolean
equal_pairs (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, 2 * sizeof (guint)) == 0;
}

static guint
recall (DsLedger *ledger, GHashTable *answers, guint a, guint b, guint (*work_out) (DsLedger *, guint, guint))
{
  const guint pair[] = { a, b };
  gpointer answer;

  if (!g_hash_table_lookup_extended (answers, pair, NULL, &answer))
    {
      answer = GUINT_TO_POINTER (work_out (ledger, a, b));
      g_hash_table_insert (answers, g_memdup2 (pair, sizeof pair), answer);
    }
  return GPOINTER_TO_UINT (answer);
}

static void
clear_factor (gpointer data)
{
  DsFactor *factor = data;

  ds_tally_clear (&factor->choices[0]);
  ds_tally_clear (&factor->choices[1]);
  g_free (factor->text);
}

DsLedger *
ds_ledger_new (const DsAnalysis *analysis)
{
  DsLedger *ledger = g_new (DsLedger, 1);

  *ledger = (DsLedger){
    .analysis = analysis,
    .factors = g_array_new (FALSE, FALSE, sizeof (DsFactor)),
    .products = g_ptr_array_new_with_free_func (g_free),
    .sizes = g_hash_table_new_full (ds_size_hash, ds_size_equal, g_free, NULL),
    .product_numbers = g_hash_table_new (hash_product, equal_products),
    .multiples = g_hash_table_new_full (hash_pair, equal_pairs, g_free, NULL),
    .factor_order = g_hash_table_new_full (hash_pair, equal_pairs, g_free, NULL),
    .product_order = g_hash_table_new_full (hash_pair, equal_pairs, g_free, NULL),
  };
  g_array_set_clear_func (ledger->factors, clear_factor);
  number_product (ledger, NULL, 0);
  return ledger;
}

void
ds_ledger_free (DsLedger *ledger)
{
  g_hash_table_unref (ledger->sizes);
  g_hash_table_unref (ledger->product_numbers);
  g_hash_table_unref (ledger->multiples);
  g_hash_table_unref (ledger->factor_order);
  g_hash_table_unref (ledger->product_order);
  g_ptr_array_unref (ledger->products);
  g_array_unref (ledger->factors);
  g_free (ledger);
}

static DsShare
add_factor (DsLedger *ledger, DsFactor factor)
{
  guint number = ledger->factors->len;

  g_array_append_val (ledger->factors, factor);
  return (DsShare){ 1, number_product (ledger, &number, 1) };
}

static guint
join_products (DsLedger *ledger, guint first, guint second)
{
  const DsProduct *a = ds_ledger_product (ledger, first), *b = ds_ledger_product (ledger, second);
  guint factors[MAX_PRODUCT_FACTORS];

  for (guint i = 0, k = 0; i + k < a->count + b->count;)
    {
      guint place = i + k;

      factors[place] = k == b->count || (i < a->count && a->factors[i] <= b->factors[k]) ? a->factors[i++]
                                                                                         : b->factors[k++];
    }
  return number_product (ledger, factors, a->count + b->count);
}

DsShare
ds_share_multiply (DsLedger *ledger, DsShare a, DsShare b)
{
  gint64 coefficient = ds_multiply_counts (a.coefficient, b.coefficient);

  if (coefficient <= 0)
    return (DsShare){ coefficient };
  if (a.product == 0 || b.product == 0)
    return (DsShare){ coefficient, a.product + b.product };
  if (ds_ledger_product (ledger, a.product)->count + ds_ledger_product (ledger, b.product)->count
      > MAX_PRODUCT_FACTORS)
    return (DsShare){ DS_SHARE_TOO_LARGE };
  return (DsShare){ coefficient, recall (ledger, ledger->multiples, a.product, b.product, join_products) };
}

static gboolean
proves_order (DsLedger *ledger, DsExpr small, DsExpr large)
{
  if (ledger->proof_work++ >= MAX_PROOF_WORK)
    return FALSE;

  gboolean is_proved =
      ds_proves_order_aside (ds_analysis_lock (ledger->analysis), small, large, &ledger->proof_work);

  ds_analysis_unlock (ledger->analysis);
  return is_proved;
}

static DsShare
split_size (DsLedger *ledger, DsAlgebra *algebra, DsExpr size)
{
  DsExpr simple = ds_simplify (size), part, rest;

  if (!ds_is_whole (simple) || (ds_symbol_kinds (simple) & DS_SYMBOL_LOST))
    return (DsShare){ DS_SHARE_UNKNOWN };
  if (!ds_same (simple, size))
    return ds_share_of_size (ledger, simple);
  if (!ds_split_off_factor (size, &part, &rest))
    return add_factor (ledger, (DsFactor){ size, .text = g_strdup (ds_print_factor (algebra, size)),
                                           .is_positive = proves_order (ledger, ds_int (1), size) });

  DsShare first = ds_share_of_size (ledger, part);

  return ds_share_multiply (ledger, first, ds_share_of_size (ledger, rest));
}

DsShare
ds_share_of_size (DsLedger *ledger, DsExpr size)
{
  if (ds_is_int (size))
    return (DsShare){ MAX (size.constant, 0) };

  SizeEntry *entry = g_hash_table_lookup (ledger->sizes, &size);

  if (!entry)
    {
      /* It is entered first, so that forms that simplify to each other come to an end. */
      entry = g_memdup2 (&(SizeEntry){ size, { DS_SHARE_UNKNOWN } }, sizeof *entry);
      g_hash_table_add (ledger->sizes, entry);
      entry->share = split_size (ledger, ds_analysis_lock (ledger->analysis), size);
      ds_analysis_unlock (ledger->analysis);
    }
  return entry->share;
}

DsShare
ds_share_of_shape (DsLedger *ledger, DsShape shape)
{
  DsShare share = { shape.rank < 0 ? DS_SHARE_UNKNOWN : 1 };

  for (int axis = 0; axis < shape.rank; axis++)
    share = ds_share_multiply (ledger, share, ds_share_of_size (ledger, shape.dims[axis]));
  return share;
}

DsShare
ds_share_of_larger (DsLedger *ledger, const DsTally *a, const DsTally *b)
{
  if (a->is_too_large || b->is_too_large)
    return (DsShare){ DS_SHARE_TOO_LARGE };

  GString *text = g_string_new ("max(");

  ds_tally_write (ledger, a, text);
  ds_tally_write (ledger, b, g_string_append (text, ", "));
  return add_factor (ledger, (DsFactor){ DS_UNKNOWN,
                                         { ds_tally_copy (a), ds_tally_copy (b) },
                                         g_string_free (g_string_append_c (text, ')'), FALSE) });
}

static guint
prove_factor_within (DsLedger *ledger, guint small, guint large)
{
  return proves_order (ledger, ds_ledger_factor (ledger, small)->size,
                       ds_ledger_factor (ledger, large)->size);
}

/* Each factor of the small product needs one of its own that is as large. The rest must not be 0. */
static guint
match_factors (DsLedger *ledger, guint small, guint large)
{
  const DsProduct *a = ds_ledger_product (ledger, small), *b = ds_ledger_product (ledger, large);
  gboolean is_matched[MAX_PRODUCT_FACTORS] = { FALSE }, is_taken[MAX_PRODUCT_FACTORS] = { FALSE };
  guint n_matched = 0;

  for (int proves = 0; proves < 2 && a->count <= b->count; proves++)
    for (guint i = 0; i < a->count; i++)
      for (guint k = 0; k < b->count && !is_matched[i]; k++)
        if (!is_taken[k]
            && (proves
                    ? recall (ledger, ledger->factor_order, a->factors[i], b->factors[k], prove_factor_within)
                    : a->factors[i] == b->factors[k]))
          {
            is_matched[i] = is_taken[k] = TRUE;
            n_matched++;
          }
  for (guint k = 0; k < b->count; k++)
    if (!is_taken[k] && !ds_ledger_factor (ledger, b->factors[k])->is_positive)
      return FALSE;
  return n_matched == a->count;
}

/* Takes `wanted` out of what is spare of larger products. */
static gboolean
cover (DsLedger *ledger, DsShare wanted, DsTally *spare)
{
  for (guint k = 0; k < spare->count && wanted.coefficient > 0; k++)
    {
      DsShare *offered = &spare->shares[k];
      gint64 taken = MIN (offered->coefficient, wanted.coefficient);

      if (taken > 0
          && recall (ledger, ledger->product_order, wanted.product, offered->product, match_factors))
        {
          offered->coefficient -= taken;
          wanted.coefficient -= taken;
        }
    }
  return wanted.coefficient == 0;
}

gboolean
ds_tally_is_within (DsLedger *ledger, const DsTally *small, const DsTally *large)
{
  if (small->is_too_large || large->is_too_large)
    return large->is_too_large;

  g_auto (DsTally) wanted = ds_tally_copy (small);
  g_auto (DsTally) spare = ds_tally_copy (large);

  for (guint i = 0, k = 0; i < wanted.count && k < spare.count;)
    {
      DsShare *a = &wanted.shares[i], *b = &spare.shares[k];
      gint64 common = a->product == b->product ? MIN (a->coefficient, b->coefficient) : 0;

      a->coefficient -= common;
      b->coefficient -= common;
      i += a->product <= b->product;
      k += b->product <= a->product;
    }

  /* Later products tend to have more factors, and so less choice. */
  for (guint i = wanted.count; i-- > 0;)
    if (!cover (ledger, wanted.shares[i], &spare))
      return FALSE;
  return TRUE;
}
