package dev.sonde.agent;

import dev.sonde.codec.Formats;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Units;
import dev.sonde.sample.Metric;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Saves one period or window after another. A disk that keeps failing gets a line when that begins, and one when it ends. */
final class PeriodFiles {
    private final ProfileOutput output;
    private final Retention retention;
    private final Messages messages;
    private final String kind;
    private long dropped;
    private boolean cannotDelete;

    PeriodFiles(ProfileOutput output, Path file, List<Metric> metrics, FleetOptions bounds, Messages messages) {
        this.output = output;
        this.retention = new Retention(file, metrics, bounds);
        this.messages = messages;
        kind = bounds.isPeriodic() ? "Periods" : "Windows";
    }

    void save(List<ProfileData> profiles, Instant start, boolean last) {
        save(profiles, start, last, last ? "" : null);
    }

    /** Named for its end, since the first windows all start with the recording. */
    void saveWindow(List<ProfileData> profiles, String reason) {
        save(profiles, Instant.now(), false, ", because " + reason);
    }

    /** @param remark what to print after each file's path, or null to print nothing */
    private void save(List<ProfileData> profiles, Instant start, boolean last, @Nullable String remark) {
        // A program that is started again within a second must not overwrite its last part.
        Instant time = start.truncatedTo(ChronoUnit.SECONDS);
        while (output.spread(profiles, time).keySet().stream().anyMatch(PeriodFiles::exists)) {
            time = time.plusSeconds(1);
        }
        boolean saved = write(output.spread(profiles, time), last, remark);
        if (dropped > 0 && (saved || last)) {
            messages.say(kind + " that could not be written, and are dropped: " + Units.count(dropped) + '.');
            dropped = 0;
        }
        // Where one metric's file fails again and again, those of the others must not pile up.
        if (output.spread(profiles, time).keySet().stream().anyMatch(PeriodFiles::exists)) {
            prune(time);
        }
    }

    private static boolean exists(Path file) {
        return Files.exists(file, LinkOption.NOFOLLOW_LINKS);
    }

    private boolean write(Map<Path, List<ProfileData>> files, boolean last, @Nullable String remark) {
        try {
            files.forEach((file, own) -> {
                Formats.save(own, file);
                if (remark != null) {
                    messages.say("wrote " + file.toAbsolutePath() + remark);
                }
            });
            return true;
        } catch (UncheckedIOException e) {
            if (dropped++ == 0) {
                messages.say(e.getMessage() + (last ? "" : ' ' + kind + " are dropped until writing works again."));
            }
            return false;
        }
    }

    private void prune(Instant latest) {
        try {
            retention.enforce(latest);
            cannotDelete = false;
        } catch (IOException | DirectoryIteratorException e) {
            if (!cannotDelete) {
                messages.say("Cannot delete an old period's file, so more are kept than was asked: " + e);
            }
            cannotDelete = true;
        }
    }
}
