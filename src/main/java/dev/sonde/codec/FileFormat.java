package dev.sonde.codec;

import dev.sonde.codec.collapsed.CollapsedWriter;
import dev.sonde.codec.jfr.JfrWriter;
import dev.sonde.codec.pprof.PprofWriter;
import dev.sonde.model.Printable;
import dev.sonde.model.ProfileData;
import dev.sonde.report.FlameGraphPage;
import dev.sonde.report.TextTable;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The formats that Sonde writes, by extension. */
enum FileFormat {
    HTML(".html", "flame graph"),
    TEXT(".txt", "table of methods"),
    COLLAPSED(".collapsed", "one stack a line"),
    JFR(".jfr", "Flight Recorder"),
    PPROF(".pb.gz", "pprof");

    private final String extension;
    private final String purpose;

    FileFormat(String extension, String purpose) {
        this.extension = extension;
        this.purpose = purpose;
    }

    static FileFormat of(Path file) {
        for (FileFormat format : values()) {
            if (format.names(file)) {
                return format;
            }
        }
        String choices = Arrays.stream(values())
                .map(format -> format.extension + " (" + format.purpose + ")")
                .collect(Collectors.joining(", "));
        throw new IllegalArgumentException(
                Printable.of("Cannot tell a format from the name '" + file + "'. End it in one of: " + choices + "."));
    }

    boolean names(Path file) {
        return !ending(file).isEmpty();
    }

    private String ending(Path file) {
        String name = file.toString().toLowerCase(Locale.ROOT);
        String other = this == COLLAPSED ? ".folded" : this == PPROF ? ".pprof" : extension;
        return name.endsWith(extension) ? extension : name.endsWith(other) ? other : "";
    }

    boolean holdsSeveral() {
        return this == TEXT || this == JFR || this == PPROF;
    }

    /** The name of one file among several, such as {@code out-cpu.html}. */
    Path withSuffix(Path file, String suffix) {
        String name = file.getFileName().toString();
        int end = name.length() - ending(file).length();
        return file.resolveSibling(name.substring(0, end) + '-' + suffix + name.substring(end));
    }

    /** @param profiles one, unless this format holds several */
    void write(List<ProfileData> profiles, OutputStream bytes) throws IOException {
        ProfileData data = profiles.getFirst();
        Writer out = new BufferedWriter(new OutputStreamWriter(bytes, StandardCharsets.UTF_8), 1 << 13);
        switch (this) {
            case HTML -> FlameGraphPage.write(data, bytes);
            case TEXT -> TextTable.write(profiles, out);
            case COLLAPSED -> CollapsedWriter.write(data, out);
            case JFR -> JfrWriter.write(profiles, bytes);
            case PPROF -> PprofWriter.write(profiles, bytes);
        }
        out.flush();
    }
}
