package dev.sonde.report;

import dev.sonde.model.Event;
import dev.sonde.model.Frame;
import dev.sonde.model.Metrics;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Stack;
import dev.sonde.model.Units;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.sample.Metric;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Sums allocations and lock waits by class and by the line of the program that caused them. The innermost method would
 * say little, since it is mostly the JDK's.
 */
final class Sites {
    private final ProfileData data;
    private final Map<String, Long> weights = new HashMap<>();

    Sites(ProfileData data) {
        this.data = data;
        Map<Stack, String> names = new HashMap<>();
        Map<String, Double> ages = new HashMap<>();
        for (Event event : data.events()) {
            String site = names.computeIfAbsent(event.stack(), Sites::site);
            weights.merge(site, event.weight(), Long::sum);
            ages.merge(
                    site,
                    (double) TimeUnit.NANOSECONDS.convert(data.age(event)) * (double) event.weight(),
                    Double::sum);
        }
        if (Metrics.isLevel(data.metric()) && !data.duration().isZero()) {
            ages.forEach((site, sum) -> {
                long weight = weights.getOrDefault(site, 0L);
                weights.remove(site);
                weights.put(site + ", mean age " + Units.time(Math.round(sum / (double) weight)), weight);
            });
        }
    }

    /** Whether the samples end in classes. */
    static boolean suit(ProfileData data) {
        return !data.events().isEmpty()
                && data.events().getFirst().stack().frame().kind() == Kind.TYPE;
    }

    List<String> table(int rows) {
        return new Columns(data)
                .parts(
                        data.metric() == Metric.LOCK
                                ? "Lock and site"
                                : Metrics.isNativeMemory(data.metric()) ? "Function and site" : "Class and site",
                        weights,
                        rows);
    }

    private static String site(Stack stack) {
        Frame site = null;
        String mark = "";
        for (Stack caller = stack.caller(); caller != null; caller = caller.caller()) {
            Frame frame = caller.frame();
            if (frame.equals(Frame.PINNED)) {
                mark = ' ' + frame.name();
            } else if (!frame.isInJdk() && frame.kind() != Kind.STUB && frame.kind() != Kind.NATIVE) {
                site = frame;
                break;
            } else if (site == null) {
                site = frame;
            }
        }
        return stack.frame().name() + (site == null ? "" : " in " + site) + mark;
    }
}
