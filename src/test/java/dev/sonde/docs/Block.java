package dev.sonde.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A fenced block of the documentation.
 *
 * @param line the number of the line with the opening fence
 * @param language the word after that fence, which may be empty
 */
record Block(Path page, int line, String language, List<String> lines) {
    private static final String FENCE = "```";

    /** Its examples are whole tests, which the tests of the JUnit extension run. */
    private static final Path JUNIT_PAGE = Path.of("docs", "junit.md");

    /** The blocks of the README and of the pages under docs/. */
    static List<Block> all() throws IOException {
        List<Block> blocks = new ArrayList<>(of(Path.of("README.md")));
        try (Stream<Path> files = Files.list(Path.of("docs"))) {
            for (Path file : files.sorted().toList()) {
                if (file.toString().endsWith(".md") && !file.equals(JUNIT_PAGE)) {
                    blocks.addAll(of(file));
                }
            }
        }
        return blocks;
    }

    static List<Block> of(Path page) throws IOException {
        List<String> lines = Files.readAllLines(page);
        List<Block> blocks = new ArrayList<>();
        int open = -1;
        for (int i = 0; i < lines.size(); i++) {
            if (!lines.get(i).strip().startsWith(FENCE)) {
                continue;
            }
            if (open >= 0) {
                String language = lines.get(open).strip().substring(FENCE.length());
                blocks.add(new Block(page, open + 1, language, lines.subList(open + 1, i)));
            }
            open = open < 0 ? i : -1;
        }
        if (open >= 0) {
            throw new AssertionError(page + ":" + (open + 1) + " opens a block that is never closed");
        }
        return blocks;
    }

    String place() {
        return page + ":" + line;
    }
}
