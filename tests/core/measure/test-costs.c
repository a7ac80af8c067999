/* Costs of small models. The expected figures are worked out from the operators' definitions. */
#include "check.h"
#include "expect.h"

static DsCosts *
count (const char *model, const char *edits)
{
  g_autoptr (DsAnalysis) analysis = analyze (model, edits);

  return ds_costs_new (analysis, NULL);
}

/* Takes `amount`. */
static void
check_amount (const char *model, DsAmount *amount, const char *expected)
{
  g_autofree char *formula = ds_amount_format (amount);
  g_autofree char *text =
      g_strconcat (ds_amount_is_partial (amount) ? "at least " : "", formula ? formula : "too large", NULL);

  if (!g_str_equal (text, expected))
    {
      g_test_message ("%s\nexpected %s, and got %s", model, expected, text);
      g_test_fail ();
    }
  ds_amount_unref (amount);
}

static void
check_sum (const char *model, DsMeasure measure, const char *expected)
{
  g_autoptr (DsCosts) costs = count (model, NULL);

  check_amount (model, ds_costs_sum (costs, measure), expected);
}

static void
check_macs (const char *model, const char *expected)
{
  check_sum (model, DS_MEASURE_MACS, expected);
}

static void
check_peak (const char *model, const char *expected)
{
  g_autoptr (DsCosts) costs = count (model, NULL);

  check_amount (model, ds_costs_find_peak (costs), expected);
}

TEST (products)
{
  check_macs ("MatMul(float[B,M,K], float[K,5])", "5*B*M*K");
  check_macs ("MatMul(float[3], float[B,3,5])", "15*B");
  check_macs ("MatMul(float[B,2,3], float[3])", "6*B");
  check_macs ("MatMul(float[B,1,2,3], float[7,3,5])", "210*B");
  check_macs ("Gemm<transA=1, transB=1>(float[3,M], float[5,3], float[5])", "15*M");
  check_macs ("QLinearMatMul(uint8[M,3], float[], uint8[], uint8[3,5], float[], uint8[], float[], uint8[])",
              "15*M");
  check_macs ("com.microsoft::FusedMatMul<transA=1>(float[B,3,2], float[B,3,5])", "30*B");
  check_macs ("com.microsoft::MatMulNBits<K=32, N=5, block_size=32>(float[M,32], uint8[5,1,16], float[5])",
              "160*M");
  check_macs ("Einsum<equation=\"bij,bjk->bik\">(float[B,2,3], float[B,3,5])", "30*B");
  check_macs ("Einsum<equation=\"...j,...j\">(float[B,1,3], float[7,3])", "21*B");
  check_macs ("Einsum<equation=\"ij,jk->i\">(float[2,1], float[3,5])", "30");
  check_macs ("Einsum<equation=\"ij->ji\">(float[2,3])", "0");
  check_macs ("Relu(Add(float[N,3], float[3]))", "0");
}

TEST (convolutions)
{
  check_macs ("Conv<group=2, pads=[1,1,1,1]>(float[N,4,H,W], float[6,2,3,3], float[6])", "108*N*H*W");
  check_macs ("Conv(float[N,1,L], float[2,1,3])", "6*N*(L - 2)");
  check_macs ("ConvTranspose<group=2, strides=[2,2]>(float[N,4,H,W], float[4,3,2,2])", "48*N*H*W");
  check_macs ("ConvInteger(uint8[1,2,4,4], uint8[5,2,3,3])", "360");
  check_macs ("com.microsoft::NhwcConv(float[N,4,4,2], float[5,3,3,2])", "360*N");
  check_macs (
      "QLinearConv(uint8[N,2,4,4], float[], uint8[], uint8[5,2,3,3], float[], uint8[], float[], uint8[])",
      "360*N");
}

TEST (recurrent_layers_and_attention)
{
  check_macs ("LSTM<hidden_size=5, direction=\"bidirectional\">(float[T,B,3], float[2,20,3], float[2,20,5])",
              "320*T*B");
  check_macs ("GRU<hidden_size=5, layout=1>(float[B,T,3], float[1,15,3], float[1,15,5])", "120*B*T");
  check_macs ("Attention(float[B,4,S,8], float[B,2,S,8], float[B,2,S,6], , float[B,2,P,8], float[B,2,P,6])",
              "56*B*S*(S + P)");
  check_macs ("com.microsoft::Attention<num_heads=2>(float[B,S,8], float[8,24], float[24])",
              "16*B*S*S + 192*B*S");
  check_macs ("com.microsoft::MultiHeadAttention<num_heads=2>(float[B,S,8], float[B,L,8], float[B,L,6])",
              "14*B*S*L");
  check_macs ("com.microsoft::GroupQueryAttention<num_heads=4, kv_num_heads=2>(float[B,1,32], float[B,1,16], "
              "float[B,1,16], float[B,2,7,8], float[B,2,7,8], int32[B], int32[]{8})",
              "512*B");
  check_macs (
      "com.microsoft::QOrderedAttention<num_heads=2>(int8[B,S,8], ?, ?, ?, ?, int8[8,8], int8[8,8], int8[8,8])",
      "16*B*S*S + 192*B*S");
  check_macs ("com.microsoft::MoE<k=2>(float[T,8], float[T,4], float[4,8,16], , float[4,16,8])", "512*T");
}

#define PRODUCT(name, columns)                                                                               \
  "graph { const w: float[4," #columns "]; " #name " = ReduceSum<keepdims=0>(MatMul(x, w)); output " #name   \
  "; }"

TEST (branches)
{
  check_macs (
      "input x: float[N,4]; y = If<then_branch=" PRODUCT (a, 2) ", else_branch=" PRODUCT (b, 3) ">(bool[]);",
      "12*N");
  check_macs (
      "input x: float[N,4]; y = If<then_branch=" PRODUCT (a, 2) ", else_branch=" PRODUCT (b, 3) ">(true);",
      "8*N");
  check_macs ("input x: float[N,4]; input z: float[M,4]; y = If<then_branch=" PRODUCT (
                  a, 2) ", else_branch=graph { "
                        "const v: float[4,3]; b = ReduceSum<keepdims=0>(MatMul(z, v)); output b; }>(bool[]);",
              "max(8*N, 12*M)");
}

TEST (a_branch_that_the_dims_decide_counts_where_it_is_taken)
{
  g_autoptr (DsCosts) costs =
      count ("input x: float[N,4]; y = If<then_branch=" PRODUCT (a, 2) ", else_branch=" PRODUCT (
                 b, 3) ">(Greater(Gather(Shape(x), 0), 5));",
             NULL);
  g_autoptr (DsAmount) macs = ds_costs_sum (costs, DS_MEASURE_MACS);
  g_autoptr (DsSizes) sizes = ds_sizes_new ();

  for (gint64 n = 4; n < 8; n++)
    {
      ds_sizes_set (sizes, "N", n);
      g_assert_cmpint (ds_amount_evaluate (macs, sizes, NULL), ==, n * (n > 5 ? 8 : 12));
    }
}

#define LOOP(trips)                                                                                                 \
  "input x: float[N,4]; const w: float[4,4]; y = Loop<body=graph { input i: int64[]; input c: bool[]; input h: ?; " \
  "d = Identity(c); r = MatMul(h, w); output d; output r; }>(" trips ", , x);"

TEST (loops_multiply_by_their_trips)
{
  check_macs (LOOP ("3"), "48*N");
  check_macs (LOOP ("100000"), "1600000*N");
  check_macs (LOOP ("0"), "0");
  check_macs (LOOP ("Gather(Shape(x), 0)"), "16*N*N");
  check_macs (
      "input x: float[T,B,4]; const w: float[4,2]; y = Scan<num_scan_inputs=1, body=graph { input s: ?; "
      "r = MatMul(s, w); output r; }>(x);",
      "8*T*B");

  g_autoptr (DsCosts) costs = count (LOOP ("3"), NULL);
  guint n_nodes;

  check_amount ("MatMul", ds_costs_sum_operator (costs, DS_MEASURE_MACS, "MatMul", &n_nodes), "48*N");
  check_amount ("Loop", ds_costs_sum_operator (costs, DS_MEASURE_MACS, "Loop", NULL), "0");
  g_assert_cmpuint (n_nodes, ==, 1);
}

TEST (sizes_from_the_data_stay_symbols)
{
  g_autoptr (DsCosts) costs = count (
      "input x: float[N,4]; k = Compress<axis=0>(x, bool[N]); y = MatMul(k, float[4,2]);", "--name k:0=kept");

  check_amount ("Compress", ds_costs_sum (costs, DS_MEASURE_MACS), "8*kept");
}

TEST (what_is_not_known_is_listed)
{
  const char *model =
      "input x: float[N,4]; const w: float[4,4]; a = MatMul(x, w); b = com.acme::Mine(a); c = Relu(b); y = MatMul(c, w);";
  g_autoptr (DsCosts) costs = count (model, NULL);
  guint n_nodes;
  const DsNode *const *nodes = ds_costs_get_uncounted (costs, &n_nodes);

  check_macs (model, "at least 16*N");
  check_peak (model, "at least 32*N");
  g_assert_cmpuint (n_nodes, ==, 2);
  g_assert_cmpstr (ds_node_get_name (nodes[0]), ==, "/b");
  g_assert_cmpstr (ds_node_get_name (nodes[1]), ==, "/y");
}

TEST (totals_never_wrap)
{
  check_macs ("MatMul(float[4000000,4000000], float[4000000,4000000])", "too large");
  check_macs ("input a: float[2000000,2000000]; y = MatMul(MatMul(a, a), a);", "too large");
  check_peak ("Relu(float[1000000000,2000000000])", "too large");

  g_autoptr (DsCosts) costs = count ("MatMul(float[N,N], float[N,N])", NULL);
  g_autoptr (DsAmount) macs = ds_costs_sum (costs, DS_MEASURE_MACS);
  g_autoptr (DsSizes) sizes = ds_sizes_new ();

  ds_sizes_set (sizes, "N", 1 << 20);
  g_assert_cmpint (ds_amount_evaluate (macs, sizes, NULL), ==, G_GINT64_CONSTANT (1) << 60);
  ds_sizes_set (sizes, "N", 1 << 22);
  g_assert_cmpint (ds_amount_evaluate (macs, sizes, NULL), ==, -1);
}

TEST (weights)
{
  const char *shared =
      "input x: float[N,4]; const w: float[4,4]; y = Reshape(MatMul(MatMul(x, w), Identity(w)), {-1});";
  const char *narrow = "const q: int4[3,3] = external; y = DequantizeLinear(q, 0.5);";
  const char *packed =
      "const b: uint8[5,1,16]; const s: float[5]; y = com.microsoft::MatMulNBits<K=32, N=5, block_size=32>(float[M,32], b, s);";
  const char *called =
      "function local::F(p) { r = Add(p, Constant<value=float[2]{1,2}>()); output r; } y = local::F(local::F(float[2]));";

  check_sum (shared, DS_MEASURE_PARAMETERS, "16");
  check_sum (shared, DS_MEASURE_WEIGHT_BYTES, "64");
  check_sum (narrow, DS_MEASURE_PARAMETERS, "10");
  check_sum (narrow, DS_MEASURE_WEIGHT_BYTES, "9");
  check_sum (packed, DS_MEASURE_PARAMETERS, "165");
  check_sum (packed, DS_MEASURE_WEIGHT_BYTES, "100");
  check_sum (called, DS_MEASURE_PARAMETERS, "2");
}

TEST (peak_memory)
{
  check_peak ("input x: float[N]; y = Relu(Relu(Relu(x)));", "8*N");
  check_peak ("input x: float[N]; y = Add(Relu(Relu(x)), x);", "12*N");
  check_peak ("input x: float[N]; a = Relu(x); b = Relu(a); y = Relu(b); output a; output y;", "12*N");
  check_peak ("input x: float[N]; y = Cast<to=22>(x);", "4*N + ((N + 1)//2)");
  check_peak ("input x: float[N]; function local::F(p) { r = Relu(p); output r; } y = local::F(x);", "8*N");
  check_peak (
      "input x: float[N]; input z: int8[M]; a = ReduceSum(Relu(x)); b = Cast<to=11>(z); output a; output b;",
      "max(8*N + M, 4*N + M + 4, 9*M + 4)");
}

TEST (the_peak_moves_with_the_sizes)
{
  g_autoptr (DsCosts) costs =
      count ("input x: float[N,100]; a = Relu(x); t = Transpose(a); y = MatMul(a, t);", NULL);
  g_autoptr (DsAmount) peak = ds_costs_find_peak (costs);
  g_autoptr (DsSizes) sizes = ds_sizes_new ();
  const DsNode *node;

  ds_sizes_set (sizes, "N", 1000);

  g_autoptr (GPtrArray) tensors = ds_costs_list_peak_tensors (costs, sizes, &node);

  g_assert_cmpint (ds_amount_evaluate (peak, sizes, NULL), ==, 4800000);
  g_assert_cmpstr (ds_node_get_name (node), ==, "/y");
  g_assert_cmpuint (tensors->len, ==, 3);
  g_assert_cmpstr (ds_tensor_get_name (tensors->pdata[0]), ==, "y");
}

/* The scores take 8*S*S, and the projection 64*S. */
TEST (growth)
{
  g_autoptr (DsCosts) costs = count ("input x: float[B,S,8]; const w: float[8,8]; q = MatMul(x, w); "
                                     "y = Softmax(MatMul(q, Transpose<perm=[0,2,1]>(q)));",
                                     NULL);
  g_autoptr (DsSizes) sizes = ds_sizes_new ();

  ds_sizes_set (sizes, "B", 2);
  ds_sizes_set (sizes, "S", 3);

  g_auto (GStrv) sentences = ds_costs_describe_growth (costs, sizes, NULL);

  g_assert_cmpstrv (sentences, ((const char *[]){ "attention: B*S*S, overtakes the rest at S = 9.",
                                                  "The multiply-adds grow linearly with B.", NULL }));
}
