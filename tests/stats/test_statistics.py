"""Each statistic against scipy, statsmodels, scikit-learn or a published example."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from srcaudit.stats import resampling
from srcaudit.stats.agreement import cohen_kappa, krippendorff_alpha, weighted_kappa
from srcaudit.stats.intervals import rate, stratified_rate
from srcaudit.stats.regression import partial_effect, spline

SEEDS = pytest.mark.parametrize("seed", range(4))


def column(values):
    return np.asarray(values, dtype=float)[:, None]


@pytest.mark.parametrize(("count", "total"), [(0, 1), (0, 40), (8, 20), (86, 100), (7, 7), (1, 100_000)])
def test_wilson_matches_statsmodels(count, total):
    found = rate(count, total)
    assert (found.low, found.high) == pytest.approx(proportion_confint(count, total, method="wilson"), abs=1e-12)


def test_a_rate_of_nothing_has_no_value():
    assert (rate(0, 0).value, rate(0, 0).low, rate(0, 0).high) == (None, 0, 1)


def test_votes_in_pairs_get_the_interval_of_the_pairs():
    assert rate(160, 200, units=100).low == pytest.approx(proportion_confint(80, 100, method="wilson")[0])


def test_stratified_rate_matches_newcombe():
    # With two vast strata of one size, the estimate is (1 + p - (1 - q)) / 2: a difference of proportions.
    found = stratified_rate([(10**12, rate(30, 50)), (10**12, rate(4, 70))])
    ends = confint_proportions_2indep(30, 50, 66, 70, method="newcomb")
    assert found.value == pytest.approx((30 / 50 + 4 / 70) / 2)
    assert (found.low, found.high) == pytest.approx([(1 + end) / 2 for end in ends])


def test_stratified_rate_covers_the_truth():
    generator, covered = np.random.default_rng(0), 0
    for _ in range(400):
        failed = generator.random(1000) < 0.15
        flagged = generator.random(1000) < np.where(failed, 0.7, 0.2)
        strata = [
            (int(s.sum()), rate(int(failed[:100][s[:100]].sum()), int(s[:100].sum()))) for s in (flagged, ~flagged)
        ]
        found = stratified_rate(strata)
        covered += found.low <= 0.15 <= found.high
    assert 0.92 <= covered / 400 <= 0.99


def test_a_stratum_without_a_sample_may_hold_any_rate():
    found = stratified_rate([(100, rate(50, 50)), (900, rate(0, 0))])
    assert found.low < 0.1
    assert found.high == 1
    assert stratified_rate([(100, rate(0, 0))]) is None


@SEEDS
def test_kappa_matches_scikit_learn(seed):
    generator = np.random.default_rng(seed)
    first = generator.choice([1, 2, 4, 5], 80)
    second = np.where(generator.random(80) < 0.6, first, generator.choice([1, 4, 5], 80))
    pairs = list(zip(first.tolist(), second.tolist(), strict=True))
    assert cohen_kappa(pairs) == pytest.approx(cohen_kappa_score(first, second))
    expected = cohen_kappa_score(first, second, labels=[1, 2, 3, 4, 5], weights="quadratic")
    assert weighted_kappa(pairs) == pytest.approx(expected)


def test_coefficients_are_undefined_without_variation():
    assert cohen_kappa([]) is cohen_kappa([("a", "a")] * 3) is None
    assert weighted_kappa([]) is weighted_kappa([(0.1, 0.1)] * 3) is None
    assert krippendorff_alpha([[4, 4], [4, 4], [1]], "ordinal") is None


@pytest.mark.parametrize(("level", "expected"), [("ordinal", 0.815), ("interval", 0.849)])
def test_alpha_matches_the_published_example(level, expected):
    # Krippendorff (2011), "Computing Krippendorff's Alpha-Reliability": four observers, twelve units, gaps.
    observers = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    units = [[int(value) for value in unit if value != "."] for unit in zip(*observers, strict=True)]
    assert krippendorff_alpha(units, level) == pytest.approx(expected, abs=5e-4)


@SEEDS
def test_holm_matches_statsmodels(seed):
    p_values = np.round(np.random.default_rng(seed).random(12) ** 3, 2).tolist()
    assert resampling.holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])


@SEEDS
@pytest.mark.parametrize(("size", "tolerance"), [(11, 1e-12), (60, 0.03)])
@pytest.mark.parametrize("alternative", ["two-sided", "greater"])
def test_sign_flips_match_scipy_with_ties(seed, size, tolerance, alternative):
    changes = np.random.default_rng(seed).choice([-0.2, -0.1, 0, 0.1, 0.3], size)
    # scipy gets whole numbers, whose ties are exact.
    expected = stats.permutation_test(
        (np.round(changes * 10),), np.sum, permutation_type="samples", alternative=alternative, rng=1
    )
    [found] = resampling.sign_flip_test(column(changes), 0, one_sided=alternative == "greater")
    assert found == pytest.approx(expected.pvalue, abs=tolerance)


def test_no_difference_at_all_has_a_p_value_of_one():
    assert resampling.sign_flip_test(np.zeros((50, 2)), 0) == [1, 1]
    assert resampling.relabelling_test(np.full(30, 0.1), np.full(20, 0.1), 0) == 1


@SEEDS
@pytest.mark.parametrize(("sizes", "tolerance"), [((5, 7), 1e-12), ((30, 45), 0.03)])
def test_relabelling_matches_scipy(seed, sizes, tolerance):
    generator = np.random.default_rng(seed)
    first, second = (generator.integers(1, 6, size).astype(float) for size in sizes)

    def distance(a, b, axis):
        return np.abs(a.sum(axis) * sizes[1] - b.sum(axis) * sizes[0])

    expected = stats.permutation_test((first, second), distance, alternative="greater", rng=1).pvalue
    assert resampling.relabelling_test(first, second, 0) == pytest.approx(expected, abs=tolerance)


def test_cluster_bootstrap_matches_scipy():
    generator = np.random.default_rng(0)
    clusters = generator.integers(40, size=300)
    values = generator.normal(size=40)[clusters] + generator.normal(size=300)
    sums, counts = np.bincount(clusters, values), np.bincount(clusters)
    expected = stats.bootstrap(
        (sums, counts), lambda s, c, axis: s.sum(axis) / c.sum(axis), paired=True, method="percentile", rng=1
    ).confidence_interval
    totals = resampling.cluster_totals(values, clusters.tolist())
    [found] = resampling.bootstrap_means(*totals, 0)
    assert found.value == pytest.approx(values.mean())
    assert (found.low, found.high) == pytest.approx(expected, abs=0.03)
    assert resampling.bootstrap_means(*totals, 0) == [found] != resampling.bootstrap_means(*totals, 1)


def test_one_cluster_has_no_interval():
    [found] = resampling.bootstrap_means(*resampling.cluster_totals([1, 2, np.nan], "aab"), 0)
    assert (found.value, found.low, found.high) == (1.5, None, None)


def test_two_sample_bootstrap_matches_scipy():
    generator = np.random.default_rng(0)
    first, second = generator.normal(1, 1, 50), generator.normal(0, 2, 80)
    expected = stats.bootstrap(
        (first, second), lambda a, b, axis: a.mean(axis) - b.mean(axis), method="percentile", rng=1
    )
    found = resampling.bootstrap_difference(first, second, 0)
    assert (found.low, found.high) == pytest.approx(expected.confidence_interval, abs=0.05)


@SEEDS
def test_partial_effect_matches_statsmodels(seed):
    generator = np.random.default_rng(seed)
    length, stratum = generator.random(400), generator.integers(2, size=400)
    cause = 2 * length + generator.normal(size=400)
    outcome = -0.06 * cause + 3 * (length > 0.5) + stratum + generator.normal(size=400)
    controls = spline(length, 4)
    fit = sm.OLS(outcome, np.column_stack([cause, controls, stratum, np.ones(400)])).fit()
    found = partial_effect(outcome, cause, controls, stratum.tolist(), range(400), 0)
    t = fit.tvalues[0]
    assert found.slope == pytest.approx(fit.params[0])
    assert found.correlation == pytest.approx(t / np.sqrt(t * t + fit.df_resid))
    assert found.p_value == pytest.approx(stats.norm.cdf(fit.params[0] / fit.HC0_se[0]), abs=0.03)


def test_a_cause_that_the_controls_fix_has_no_effect_of_its_own():
    length = np.arange(50.0)
    assert partial_effect(-length, 2 * length, spline(length, 3), [0] * 50, range(50), 0) is None
