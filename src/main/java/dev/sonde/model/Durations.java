package dev.sonde.model;

import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The distribution of the durations of one name's closed spans. Each power of two has 32 buckets, so a quantile is right to 2%.
 *
 * @param counts by bucket
 */
public record Durations(SortedMap<Integer, Long> counts) {
    private static final int BITS = 5;

    /** Enough for a year. */
    public static final int BUCKETS = 51 << BITS;

    public Durations {
        counts = Collections.unmodifiableSortedMap(new TreeMap<>(counts));
    }

    public static int bucketOf(long nanos) {
        int shift = Math.max(0, Long.SIZE - 1 - BITS - Long.numberOfLeadingZeros(nanos));
        return (int) Math.min(BUCKETS - 1, ((long) shift << BITS) + (nanos >> shift));
    }

    private static long lowestOf(int bucket) {
        int shift = Math.max(0, (bucket >> BITS) - 1);
        return (long) (bucket - (shift << BITS)) << shift;
    }

    public long count() {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }

    /** The duration that so many of the spans exceed. Within a bucket they are taken to be spread evenly. */
    public long exceededBy(double spans) {
        double left = spans;
        for (Map.Entry<Integer, Long> bucket : counts.reversed().entrySet()) {
            if (left < (double) bucket.getValue()) {
                long high = lowestOf(bucket.getKey() + 1);
                return high
                        - (long) Math.ceil(
                                (double) (high - lowestOf(bucket.getKey())) * left / (double) bucket.getValue());
            }
            left -= (double) bucket.getValue();
        }
        return 0;
    }

    /** The mean duration of the spans from one rank up to another, where the slowest has rank 0. */
    public long mean(long from, long to) {
        double sum = 0;
        long rank = 0;
        for (Map.Entry<Integer, Long> bucket : counts.reversed().entrySet()) {
            long among = Math.min(to, rank + bucket.getValue()) - Math.max(from, rank);
            sum += (double) Math.max(0, among)
                    * (double) (lowestOf(bucket.getKey()) + lowestOf(bucket.getKey() + 1))
                    / 2;
            rank += bucket.getValue();
        }
        return Math.round(sum / (double) Math.max(1, to - from));
    }

    Durations plus(Durations other) {
        SortedMap<Integer, Long> sum = new TreeMap<>(counts);
        other.counts.forEach((bucket, count) -> sum.merge(bucket, count, Long::sum));
        return new Durations(sum);
    }
}
