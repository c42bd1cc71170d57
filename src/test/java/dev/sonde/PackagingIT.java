package dev.sonde;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sonde.testing.Jvm;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.ByteBuffer;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PackagingIT {
    private static final int JAVA_8_CLASS_FILE = 52;

    private final ModuleDescriptor module =
            ModuleFinder.of(Jvm.jar()).find("dev.sonde").orElseThrow().descriptor();

    @TempDir
    Path folder;

    @Test
    void theLibraryHasNoJniEntryPoint() throws Exception {
        assertThat(readelf("--dyn-syms")).contains("sonde_").doesNotContain(" Java_", "JNI_OnLoad");
    }

    @Test
    void theLibraryNeedsLibcAlone() throws Exception {
        assertThat(readelf("--dynamic").lines().filter(line -> line.contains("(NEEDED)")))
                .singleElement()
                .asString()
                .contains("[libc.so");
    }

    @Test
    void theLibraryNeedsNoGlibcNewerThan217() throws Exception {
        String needs = readelf("--version-info");
        assumeTrue(readelf("--dynamic").contains("[libc.so.6]"), "Not run: this is a build for musl.");

        assertThat(Pattern.compile("Name: (\\S+)").matcher(needs).results().map(need -> need.group(1)))
                .as("List in glibc.h each newer symbol that 2.17 has too:%n%s", readelf("--dyn-syms"))
                .isNotEmpty()
                .allMatch(version -> version.matches("GLIBC_2\\.(\\d|1[0-7])(\\.\\d+)?"));
    }

    @Test
    void theLibraryIsBoundAtOnceAndNeverUnloaded() throws Exception {
        assertThat(readelf("--dynamic")).contains("BIND_NOW", "NODELETE");
    }

    @Test
    void theModuleExportsOnlyItsApi() {
        assertThat(module.exports())
                .filteredOn(exports -> !exports.isQualified())
                .extracting(ModuleDescriptor.Exports::source)
                .containsExactlyInAnyOrder("dev.sonde", "dev.sonde.assertj", "dev.sonde.junit", "dev.sonde.sample");
    }

    @Test
    void everyClassLiesInAPackageOfTheModuleUnderSondesName() throws IOException {
        try (ZipFile jar = new ZipFile(Jvm.jar().toFile())) {
            List<String> packages = jar.stream()
                    .map(ZipEntry::getName)
                    .filter(name -> name.endsWith(".class") && !name.equals("module-info.class"))
                    .map(name -> name.substring(0, name.lastIndexOf('/')).replace('/', '.'))
                    .toList();

            assertThat(packages).contains("dev.sonde.cli.picocli").isSubsetOf(module.packages());
            assertThat(module.packages()).allMatch(name -> name.startsWith("dev.sonde"));
        }
    }

    @Test
    void evenJava8CanLoadTheEntryPoint() throws IOException {
        byte[] entry = entry(module.mainClass().orElseThrow().replace('.', '/') + ".class");

        assertThat((int) ByteBuffer.wrap(entry).getShort(6)).isEqualTo(JAVA_8_CLASS_FILE);
    }

    private String readelf(String option) throws IOException, InterruptedException {
        Path library = Files.write(folder.resolve("library.so"), entry("dev/sonde/core/libsonde-linux-x64.so"));
        Process readelf = new ProcessBuilder("readelf", "--wide", option, library.toString()).start();
        String text = new String(readelf.getInputStream().readAllBytes(), UTF_8);
        assertThat(readelf.waitFor()).isZero();
        return text;
    }

    private static byte[] entry(String name) throws IOException {
        try (FileSystem jar = FileSystems.newFileSystem(Jvm.jar())) {
            return Files.readAllBytes(jar.getPath(name));
        }
    }
}
