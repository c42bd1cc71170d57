package dev.sonde.jmh;

import dev.sonde.testing.Work;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** A benchmark whose set-up costs much, at every level. */
@State(Scope.Thread)
public class Sorting {
    @Param({"20000", "50000"})
    public int size;

    private int[] numbers = new int[0];

    @Setup(Level.Iteration)
    public void prepareIteration() {
        Work.burn(100);
    }

    @Setup(Level.Invocation)
    public void prepareCall() {
        numbers = new SplittableRandom(1).ints(size).toArray();
    }

    @Benchmark
    public int sort() {
        Arrays.sort(numbers);
        return numbers[0];
    }
}
