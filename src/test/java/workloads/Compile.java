package workloads;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/**
 * A real program with deep, varied stacks: javac, compiling the sources in a folder again and again.
 * Usage: Compile SECONDS SOURCE_FOLDER. Every sample of the main thread belongs under Compile.main.
 */
public final class Compile {
    public static void main(String[] args) throws IOException {
        long end = System.nanoTime() + (long) (Double.parseDouble(args[0]) * 1e9);
        Path classes = Files.createTempDirectory("compile");
        List<String> options = new ArrayList<>(List.of("-proc:none", "-nowarn", "-d", classes.toString()));
        try (Stream<Path> files = Files.walk(Path.of(args[1]))) {
            files.map(Path::toString).filter(name -> name.endsWith(".java")).forEach(options::add);
        }
        int rounds = 0;
        for (; System.nanoTime() < end; rounds++) {
            if (ToolProvider.getSystemJavaCompiler().run(null, null, null, options.toArray(String[]::new)) != 0) {
                throw new IllegalStateException("the sources in " + args[1] + " do not compile");
            }
        }
        System.out.println("rounds=" + rounds);
    }
}
