package dev.sonde.codec.jfr;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The settings that a recording states. One holds until a later chunk states another. */
final class ActiveSettings {
    private static final Pattern AMOUNT = Pattern.compile("(\\d{1,15}) ?(ns|us|ms|s|m|h|d|)");

    private final Map<String, Long> amounts = new HashMap<>();
    private String event = "";

    void read(Chunk chunk) throws IOException {
        chunk.events(Set.of("jdk.ActiveSetting"), setting -> {
            String name = setting.text("name");
            String value = setting.text("value");
            String type = chunk.nameOfType(setting.number("id"));
            Matcher amount = AMOUNT.matcher(value);
            if (amount.matches() && type.length() + name.length() < 100) {
                long number = unit(amount.group(2)).toNanos(Long.parseLong(amount.group(1)));
                amounts.put(type + '#' + name, number);
            } else if (name.equals("event")) {
                event = value;
            }
        });
    }

    private static TimeUnit unit(String name) {
        return switch (name) {
            case "us" -> TimeUnit.MICROSECONDS;
            case "ms" -> TimeUnit.MILLISECONDS;
            case "s" -> TimeUnit.SECONDS;
            case "m" -> TimeUnit.MINUTES;
            case "h" -> TimeUnit.HOURS;
            case "d" -> TimeUnit.DAYS;
            default -> TimeUnit.NANOSECONDS;
        };
    }

    /** In nanoseconds or bytes, for a key such as {@code jdk.ThreadPark#threshold}. A stated 0 means the default. */
    long amount(String key, long otherwise) {
        long amount = amounts.getOrDefault(key, 0L);
        return amount > 0 ? amount : otherwise;
    }

    /** What async-profiler sampled, such as {@code cpu} or {@code cache-misses}. */
    String event() {
        return event;
    }
}
