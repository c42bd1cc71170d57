package dev.sonde.assertj;

import dev.sonde.Profile;
import dev.sonde.report.Summary;
import dev.sonde.report.TerminalText;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.assertj.core.api.AbstractAssert;
import org.assertj.core.api.AssertionErrorCollector;
import org.jspecify.annotations.Nullable;

/**
 * Budgets on a profile. One fails when its 95% confidence interval lies wholly beyond the bound, and also when the
 * profile cannot tell: it has too few samples, the pattern names no method, or most of the work ran outside its scope.
 * A failure gives the summary, and saves the flame graph and links it.
 *
 * <p>Shares and patterns are those of {@link Profile#share}. The class is open only for AssertJ's soft assertions:
 * do not extend it.
 */
public class ProfileAssert extends AbstractAssert<ProfileAssert, Profile> {
    private final @Nullable AssertionErrorCollector collector;
    private @Nullable String flameGraph;

    /** For AssertJ's soft assertions. Use {@link ProfileAssertions#assertThat}. */
    public ProfileAssert(Profile profile) {
        this(profile, null);
    }

    ProfileAssert(Profile profile, @Nullable AssertionErrorCollector collector) {
        super(profile, ProfileAssert.class);
        this.collector = collector;
    }

    /** Verifies that matching methods, with all that they call, take at least this share, from 0 to 1. */
    public ProfileAssert spendsAtLeast(double share, String pattern) {
        requireShare("share", share);
        ShareBudget budget = new ShareBudget(pattern);
        return verify(() -> budget.atLeast(evidence(), share));
    }

    /** Verifies that matching methods, with all that they call, take at most this share, from 0 to 1. */
    public ProfileAssert spendsAtMost(double share, String pattern) {
        requireShare("share", share);
        ShareBudget budget = new ShareBudget(pattern);
        return verify(() -> budget.atMost(evidence(), share));
    }

    /**
     * Verifies that the share of matching methods has not grown since a baseline.
     *
     * @param tolerance the growth to allow, from 0 to 1: with 0.05, a share of 20% may become 25%
     */
    public ProfileAssert spendsNoMoreThan(Profile baseline, double tolerance, String pattern) {
        Objects.requireNonNull(baseline, "baseline");
        requireShare("tolerance", tolerance);
        ShareBudget budget = new ShareBudget(pattern);
        return verify(() -> budget.noMoreThan(evidence(), evidence().baseline(baseline), tolerance));
    }

    /** Like {@link #spendsNoMoreThan(Profile, double, String)}, with a saved baseline. A missing file is a failure. */
    public ProfileAssert spendsNoMoreThan(Path baseline, double tolerance, String pattern) {
        Objects.requireNonNull(baseline, "baseline");
        requireShare("tolerance", tolerance);
        ShareBudget budget = new ShareBudget(pattern);
        return verify(() -> budget.noMoreThan(evidence(), evidence().baseline(baseline), tolerance));
    }

    /**
     * Verifies that the time in the profile, summed over its threads, is within a budget: CPU time, wall time or time
     * blocked. Work that was too fast to get many samples passes if its whole interval is within the budget.
     */
    public ProfileAssert totalsAtMost(Duration budget) {
        if (!Objects.requireNonNull(budget, "budget").isPositive()) {
            throw new IllegalArgumentException("A budget is a time above zero, not " + budget + '.');
        }
        return verify(() -> new TotalBudget(evidence()).atMost(TimeUnit.NANOSECONDS.convert(budget), "time"));
    }

    /** The same for a profile of the heap or of native memory. At {@code intervalBytes(1)} it is exact to the byte. */
    public ProfileAssert totalsAtMostBytes(long budget) {
        if (budget < 0) {
            throw new IllegalArgumentException("A budget is a number of bytes from 0 up, not " + budget + '.');
        }
        return verify(() -> new TotalBudget(evidence()).atMost(budget, "size"));
    }

    /** The same for a profile of a counter, such as {@code page-faults}. */
    public ProfileAssert totalsAtMostEvents(long budget) {
        if (budget < 0) {
            throw new IllegalArgumentException("A budget is a number of events from 0 up, not " + budget + '.');
        }
        return verify(() -> new TotalBudget(evidence()).atMost(budget, "count"));
    }

    /**
     * Verifies that nothing was allocated, and otherwise names the lines that did. Only a profile at
     * {@code intervalBytes(1)} can pass.
     */
    public ProfileAssert allocatesNothing() {
        return totalsAtMostBytes(0);
    }

    /**
     * Verifies that the total has not grown since a baseline of the same work.
     *
     * @param tolerance the growth to allow, as a part of the baseline's total: with 0.2, 1 s may become 1.2 s
     */
    public ProfileAssert totalsNoMoreThan(Profile baseline, double tolerance) {
        Objects.requireNonNull(baseline, "baseline");
        requireGrowth(tolerance);
        return verify(() -> new TotalBudget(evidence()).noMoreThan(evidence().baseline(baseline), tolerance));
    }

    /** Like {@link #totalsNoMoreThan(Profile, double)}, with a saved baseline. A missing file is a failure. */
    public ProfileAssert totalsNoMoreThan(Path baseline, double tolerance) {
        Objects.requireNonNull(baseline, "baseline");
        requireGrowth(tolerance);
        return verify(() -> new TotalBudget(evidence()).noMoreThan(evidence().baseline(baseline), tolerance));
    }

    private ProfileUnderTest evidence() {
        return new ProfileUnderTest("profile", actual);
    }

    private ProfileAssert verify(Runnable check) {
        if (collector == null) {
            judge(check);
            return myself;
        }
        try {
            judge(check);
            collector.succeeded();
        } catch (AssertionError failure) {
            collector.collectAssertionError(failure);
        }
        return myself;
    }

    private void judge(Runnable check) {
        isNotNull();
        try {
            check.run();
        } catch (BudgetFailure problem) {
            if (flameGraph == null) {
                flameGraph = FlameGraphLink.to(actual);
            }
            failWithMessage(
                    "%n%s%n%n%s%n%s",
                    TerminalText.lines(problem.lines()),
                    new Summary(evidence().data()).withoutHeadline(),
                    TerminalText.line(flameGraph));
        }
    }

    private static void requireShare(String name, double share) {
        if (!(share >= 0 && share <= 1)) {
            throw new IllegalArgumentException(
                    "A " + name + " is between 0 and 1, not " + share + ". For 10%, write 0.1.");
        }
    }

    private static void requireGrowth(double tolerance) {
        if (!(tolerance >= 0 && Double.isFinite(tolerance))) {
            throw new IllegalArgumentException(
                    "A tolerance is a number from 0 up, not " + tolerance + ". For 10% more, write 0.1.");
        }
    }
}
