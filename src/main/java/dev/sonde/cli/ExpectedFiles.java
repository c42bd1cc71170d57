package dev.sonde.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The files that a recording is to write. An old profile cannot pass for one of them. */
final class ExpectedFiles {
    private final Map<Path, List<Object>> before = new LinkedHashMap<>();

    ExpectedFiles(Set<Path> files) {
        files.forEach(file -> before.put(file, fingerprint(file)));
    }

    /** A pipe or a device keeps no trace of a write, and so is never among them. */
    List<Path> unwritten() {
        return before.keySet().stream()
                .filter(file -> Files.isRegularFile(file) || !Files.exists(file))
                .filter(file -> fingerprint(file).equals(before.get(file)))
                .toList();
    }

    private static List<Object> fingerprint(Path file) {
        try {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            return Arrays.asList(attributes.fileKey(), attributes.lastModifiedTime());
        } catch (IOException _) {
            return List.of();
        }
    }
}
